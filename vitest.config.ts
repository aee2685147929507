import { defineConfig } from 'vitest/config';
import { nodeWorker } from './scripts/node-worker-plugin.ts';

const KAFKA = '**/*.kafka.test.ts';

export default defineConfig(({ mode }) => ({
  plugins: [nodeWorker()],
  test: {
    include: mode === 'kafka' ? [KAFKA] : ['{electron,renderer,shared,scripts}/**/*.test.{ts,tsx}'],
    exclude: ['**/node_modules', ...(mode === 'kafka' ? [] : [KAFKA])],
    globalSetup: 'electron/testing/global-setup.ts',
    // Deadlines only end a test that hangs: none is a measure of speed.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000 } },
    maxWorkers: '100%',
  },
}));
