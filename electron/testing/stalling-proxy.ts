import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import type { World } from './world.ts';

/** Relays to a loopback port. While `stalled`, it swallows everything, as a frozen server or a dead network does. */
export async function stallingProxy(world: World, port: number) {
  const proxy = { port: 0, stalled: false };
  const server = createServer((client) => {
    const upstream = connect(port, '127.0.0.1');
    for (const [from, to] of [
      [client, upstream],
      [upstream, client],
    ]) {
      from.on('data', (data) => proxy.stalled || to.write(data));
      from.on('error', () => {}).on('close', () => to.destroy());
      world.onClose(() => from.destroy());
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  world.onClose(() => void server.close());
  proxy.port = server.address().port;
  return proxy;
}
