import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { slotOf } from '../stores/redis/slots.ts';
import type { World } from './world.ts';

const CROSSSLOT = "CROSSSLOT Keys in request don't hash to the same slot";

/** The first whole command in `text`, and what follows it. */
function takeCommand(text: string) {
  let at = text.indexOf('\r\n') + 2;
  if (at < 2) return undefined;
  const words = [];
  for (let left = Number(text.slice(1, at)); left > 0; left--) {
    const start = text.indexOf('\r\n', at) + 2;
    const end = start + Number(text.slice(at + 1, start));
    if (start < 2 || end + 2 > text.length) return undefined;
    words.push(text.slice(start, end));
    at = end + 2;
  }
  return { words, rest: text.slice(at) };
}

function refusalOf([name, ...args]) {
  const isScript = /^eval/i.test(name);
  const keys = isScript ? args.slice(2, 2 + Number(args[1])) : [];
  if (isScript && keys.length === 0) return 'ERR a script needs a key';
  if (/^(mget|exists|del|unlink|watch)$/i.test(name)) keys.push(...args);
  if (/^(rename|renamenx|copy)$/i.test(name)) keys.push(...args.slice(0, 2));
  return new Set(keys.map(slotOf)).size > 1 ? CROSSSLOT : undefined;
}

/** The world's Redis as a sharded service shows it: one plain server that refuses commands across slots. */
export async function shardingProxy(world: World) {
  const proxy = { url: '', refused: 0 };
  const server = createServer((client) => {
    const upstream = connect(world.redisServer.port, '127.0.0.1');
    let unread = '';
    client.setEncoding('latin1').on('data', (data) => {
      unread += data;
      for (let taken = takeCommand(unread); taken; taken = takeCommand(unread)) {
        unread = taken.rest;
        const refusal = refusalOf(taken.words);
        if (refusal) proxy.refused++;
        // The server itself says the refusal, so that it keeps its place among the replies.
        const words = refusal ? ['EVAL', 'return { err = ARGV[1] }', '0', refusal] : taken.words;
        upstream.write(
          `*${words.length}\r\n${words.map((word) => `$${word.length}\r\n${word}\r\n`).join('')}`,
          'latin1',
        );
      }
    });
    upstream.pipe(client);
    for (const socket of [client, upstream]) {
      socket.on('error', () => {}).on('close', () => (socket === client ? upstream : client).destroy());
      world.onClose(() => socket.destroy());
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  world.onClose(() => void server.close());
  proxy.url = `redis://127.0.0.1:${server.address().port}/0`;
  return proxy;
}
