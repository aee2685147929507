import react from '@vitejs/plugin-react';
import { defineConfig, mergeConfig } from 'vite';
import { nodeBundle } from './scripts/node-bundle.ts';
import { nodeWorker } from './scripts/node-worker-plugin.ts';

const at = (path: string) => `${import.meta.dirname}/${path}`;

export default defineConfig({
  root: at('renderer'),
  publicDir: false,
  logLevel: 'warn',
  plugins: [react(), nodeWorker()],
  // The Kafka client's WebAssembly, inlined rather than read from beside its source.
  resolve: { alias: [{ find: /^@platformatic\/wasm-utils$/, replacement: '@platformatic/wasm-utils/bundled' }] },
  environments: {
    client: {
      build: {
        outDir: at('dist/renderer'),
        emptyOutDir: true,
        license: { fileName: 'licenses.md' },
        reportCompressedSize: false,
        chunkSizeWarningLimit: 4000,
      },
    },
    backend: mergeConfig(
      { build: { license: { fileName: 'licenses.md' } } },
      nodeBundle(at('dist'), {
        'cli/keyrow': at('electron/shells/cli/main.ts'),
        'desktop/main': at('electron/shells/desktop/main.ts'),
      }),
    ),
    // On its own, since a sandboxed preload cannot load a shared chunk.
    preload: nodeBundle(at('dist'), { 'desktop/preload': at('electron/shells/desktop/preload.ts') }),
  },
});
