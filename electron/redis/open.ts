import type { Bytes } from '../../shared/bytes.ts';
import { hasCode, KeyrowError } from '../../shared/errors.ts';
import { showAddress } from '../net/address.ts';
import { Node, onlyReply } from './node.ts';
import { allowAll, allowReads, type Guard } from './read-only.ts';
import type { Command, RedisStore, Reply } from './store.ts';
import type { RedisTarget } from './target.ts';
import { oneMaster, type Topology } from './topology.ts';

/** The reply, or undefined where the server forbids the command or lacks it. */
async function ifOffered<R extends Reply>(node: Node, ...command: Command): Promise<R | undefined> {
  const [reply] = await node.batch<R>([command]);
  if (hasCode(reply, 'connection')) throw reply;
  return reply instanceof KeyrowError ? undefined : reply;
}

/** `HELLO` tells what `INFO` would, and needs no right. */
async function introduce(node: Node): Promise<Partial<Record<'server' | 'version' | 'mode', string>>> {
  const pairs = (await ifOffered<Bytes[]>(node, 'HELLO', 2)) ?? [];
  return Object.fromEntries(pairs.flatMap((name, at) => (at % 2 ? [] : [[name, pairs[at + 1]]])));
}

/** Connects, so that a wrong address, password or database number fails here. */
export async function openRedis(target: RedisTarget): Promise<RedisStore> {
  let allowList = target.readOnly ? allowReads(undefined) : allowAll;
  const guard: Guard = (name, subcommand) => allowList(name, subcommand);
  const seed = new Node(target, target.address, guard);
  const topology: Topology = oneMaster(
    async () => seed,
    () => seed.close(),
  );
  const close = async () => {
    topology.close();
    target.route.close();
  };

  try {
    const { server, version, mode } = await introduce(seed);
    if (target.readOnly) allowList = allowReads(await ifOffered(seed, 'COMMAND'));
    return {
      label: `${showAddress(target.address)}/${target.db}`,
      db: target.db,
      flavor: server === 'valkey' ? 'valkey' : 'redis',
      version,
      isCluster: mode === 'cluster',
      readOnly: target.readOnly,
      refusalOf: ([name, subcommand]) => guard(name, subcommand),
      call: async <R extends Reply>(...command: Command) => onlyReply(await topology.batch<R>([command])),
      batch: (commands) => topology.batch(commands),
      scan: (options) => topology.scan(options),
      masters: () => topology.masters(),
      masterOf: (key) => topology.masterOf(key),
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}
