import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';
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
        reportCompressedSize: false,
        chunkSizeWarningLimit: 4000,
      },
    },
    backend: nodeBundle(at('dist'), { 'cli/keyrow': at('electron/cli/main.ts') }),
  },
});
