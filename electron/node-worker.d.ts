/** See `scripts/node-worker-plugin.ts`. */
declare module '*?nodeWorker' {
  const url: URL;
  export default url;
}
