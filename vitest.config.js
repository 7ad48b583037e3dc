import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{engine,tests,viewer}/**/*.test.ts'],
    // Tests in tests/ import the built package, as users do. Node loads it, so that worker threads find the same files.
    server: { deps: { external: [/\/dist\//] } },
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
