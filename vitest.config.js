import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';

import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{engine,tests,viewer}/**/*.test.ts'],
    // Tests in tests/ import the built package, as users do. Node loads it, so that worker threads find the same files.
    server: { deps: { external: [/\/dist\//] } },
    // Keeps the list of modules that tests have run apart from the developer's own.
    env: { XDG_STATE_HOME: join(tmpdir(), `populace-tests-${userInfo().username}`) },
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
