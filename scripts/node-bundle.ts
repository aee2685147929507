import type { EnvironmentOptions } from 'vite';

/** CommonJS for Node with every library inside, so that an installed Keyrow needs no `node_modules`. */
export const nodeBundle = (outDir: string, input: Record<string, string>): EnvironmentOptions => ({
  consumer: 'server',
  resolve: { noExternal: true },
  build: {
    target: 'node20.19',
    outDir,
    emptyOutDir: false,
    rolldownOptions: {
      input,
      // Beside Electron itself, optional native add-ons: their users do without them.
      external: ['electron', 'cpu-features', 'bufferutil', 'utf-8-validate', /\.node$/],
      // Every file is one folder down, so any of them finds the page at `../renderer` and a worker in `../chunks`.
      output: {
        format: 'cjs',
        postBanner: ({ name }) => (name.startsWith('cli/') ? '#!/usr/bin/env node' : ''),
        entryFileNames: '[name].cjs',
        chunkFileNames: 'chunks/[name]-[hash].cjs',
      },
    },
  },
});
