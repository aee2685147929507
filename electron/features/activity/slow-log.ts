import type { SlowLog } from '../../../shared/activity.ts';
import { type Bytes, showBytes } from '../../../shared/bytes.ts';
import { showCommand } from '../../../shared/console/secrets.ts';
import type { RedisNode, RedisStore } from '../../stores/redis/store.ts';

const PER_NODE = 500;

type Entry = [id: Bytes, seconds: Bytes, micros: Bytes, words: Bytes[], address: Bytes, name: Bytes];

async function entriesOf(node: RedisNode): Promise<SlowLog['commands']> {
  const entries = await node.call<Entry[]>('SLOWLOG', 'GET', PER_NODE);
  return entries.map(([id, seconds, micros, words, address, name]) => ({
    id: `${node.address} ${id}`,
    at: Number(seconds) * 1000,
    ms: Number(micros) / 1000,
    command: showCommand(words),
    client: name ? `${showBytes(name)} (${address})` : address,
    node: node.address,
  }));
}

export async function readSlowLog(redis: RedisStore): Promise<SlowLog> {
  const commands = (await Promise.all((await redis.masters()).map(entriesOf))).flat();
  const setting = await redis.call<Bytes[]>('CONFIG', 'GET', 'slowlog-log-slower-than' as Bytes).catch(() => []);
  return {
    commands: commands.sort((one, other) => other.at - one.at),
    thresholdMs: setting[1] === undefined ? undefined : Number(setting[1]) / 1000,
  };
}
