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
      const href =
        this.environment.mode === 'build'
          ? `import.meta.ROLLUP_FILE_URL_${this.emitFile({ type: 'chunk', id: source })}`
          : JSON.stringify(pathToFileURL(source).href);
      return `export default new URL(${href});`;
    },
  },
});
