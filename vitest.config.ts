import { defineConfig } from 'vitest/config';
import { nodeWorker } from './scripts/node-worker-plugin.ts';

/** Tests that download things. Each kind runs only in the mode of its name. */
const KINDS = ['kafka', 'package'];
const filesOf = (kind: string) => `**/*.${kind}.test.ts`;

export default defineConfig(({ mode }) => ({
  plugins: [nodeWorker()],
  test: {
    include: [KINDS.includes(mode) ? filesOf(mode) : '{electron,renderer,shared,scripts}/**/*.test.{ts,tsx}'],
    exclude: ['**/node_modules', ...KINDS.filter((kind) => kind !== mode).map(filesOf)],
    globalSetup: 'electron/testing/global-setup.ts',
    setupFiles: 'electron/testing/english-matchers.ts',
    // Deadlines only end a test that hangs: none is a measure of speed.
    testTimeout: mode === 'package' ? 600_000 : 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000 } },
    maxWorkers: '100%',
  },
}));
