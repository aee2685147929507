import { basename } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Plugin } from 'vite';

const QUERY = '?nodeWorker';

/**
 * `import url from './x.ts?nodeWorker'` gives what `new Worker(url)` needs: a bundle of its own in the build, and in
 * tests the source, which Node runs as it is.
 */
export const nodeWorker = (): Plugin => ({
  name: 'node-worker',
  enforce: 'pre',
  load: {
    filter: { id: /\?nodeWorker$/ },
    handler(id) {
      const source = id.slice(0, -QUERY.length);
      if (this.environment.mode !== 'build') return `export default new URL(${JSON.stringify(pathToFileURL(source))});`;
      const fileName = `chunks/${basename(source, '.ts')}.cjs`;
      this.emitFile({ type: 'chunk', id: source, fileName });
      return `export default new URL(/* @vite-ignore */ '../${fileName}', import.meta.url);`;
    },
  },
});
