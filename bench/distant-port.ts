import { once } from 'node:events';
import { Worker } from 'node:worker_threads';

const RELAY = `const { connect, createServer } = require('node:net');
  const { parentPort, workerData: { port, oneWayMs } } = require('node:worker_threads');
  const server = createServer({ noDelay: true }, (client) => {
    const upstream = connect({ port, host: '127.0.0.1', noDelay: true });
    for (const [from, to] of [[client, upstream], [upstream, client]]) {
      from.on('data', (data) => setTimeout(() => to.write(data), oneWayMs));
      from.on('error', () => {}).on('close', () => setTimeout(() => to.end(), oneWayMs));
    }
  }).listen(0, '127.0.0.1', () => parentPort.postMessage(server.address().port));`;

/** A port that leads to a loopback port, a round trip away. It has its own thread, so a busy caller does not slow it. */
export async function distantPort(world, port: number, roundTripMs: number) {
  const relay = new Worker(RELAY, { eval: true, workerData: { port, oneWayMs: roundTripMs / 2 } });
  world.onClose(() => relay.terminate());
  return (await once(relay, 'message'))[0];
}
