import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';

import { defineConfig } from 'vitest/config';

const home = join(tmpdir(), `populace-tests-${userInfo().username}`);
const noModels = Object.keys(process.env)
  .filter((name) => /^POPULACE_MODELS?$|_(API_KEY|BASE_URL)$/.test(name))
  .map((name) => [name, '']);

export default defineConfig({
  test: {
    include: ['{engine,tests,viewer}/**/*.test.ts'],
    // Tests in tests/ import the built package, as users do. Node loads it, so that worker threads find the same files.
    server: { deps: { external: [/\/dist\//] } },
    // Keeps tests away from the developer's own list of modules, models and keys.
    env: { XDG_STATE_HOME: home, XDG_CONFIG_HOME: home, ...Object.fromEntries(noModels) },
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
