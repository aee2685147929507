import { type Duplex, duplexPair } from 'node:stream';

/** A stream that can be handed over at once, and that ends and is destroyed as a socket would be. */
export function bridge(opening: Promise<Duplex>): Duplex {
  const [near, far] = duplexPair();
  near.once('end', () => near.destroy());
  far.on('error', () => {});
  opening.then(
    (remote) => {
      remote.on('error', (error) => near.destroy(error));
      remote.once('close', () => far.end());
      if (near.destroyed) return void remote.destroy();
      near.once('close', () => remote.unpipe(far).resume().destroy());
      remote.pipe(far).pipe(remote);
    },
    (error) => near.destroy(error),
  );
  return near;
}
