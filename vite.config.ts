import react from '@vitejs/plugin-react';
import { defineConfig, type EnvironmentOptions } from 'vite';
import { nodeWorker } from './scripts/node-worker-plugin.ts';

const at = (path: string) => `${import.meta.dirname}/${path}`;

/** CommonJS for Node with every library inside, so that an installed Keyrow needs no `node_modules`. */
const nodeBundle = (input: Record<string, string>): EnvironmentOptions => ({
  consumer: 'server',
  resolve: { noExternal: true },
  build: {
    target: 'node20.19',
    outDir: at('dist'),
    emptyOutDir: false,
    rolldownOptions: {
      input,
      // Beside Electron itself, optional native add-ons: their users do without them.
      external: ['electron', 'cpu-features', 'bufferutil', 'utf-8-validate', /\.node$/],
      // Every file is one folder below `dist`, so any of them finds the page at `../renderer`.
      output: { format: 'cjs', entryFileNames: '[name].cjs', chunkFileNames: 'chunks/[name]-[hash].cjs' },
    },
  },
});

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
    backend: nodeBundle({ 'cli/keyrow': at('electron/cli/main.ts') }),
  },
});
