import { KeyrowError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/message.ts';
import { showAddress } from '../net/address.ts';
import { Cluster } from './cluster.ts';
import { Node, onlyReply } from './node.ts';
import { allowAll, allowReads, type Guard } from './read-only.ts';
import { followSentinel } from './sentinel.ts';
import type { Command, RedisStore, Reply } from './store.ts';
import type { RedisTarget } from './target.ts';
import { oneMaster, type Topology } from './topology.ts';

/** Works out from the server's own word, where it gives one, what the settings leave open. */
function modeOf(target: RedisTarget, announced: string | undefined): RedisStore['mode'] {
  const server = msg('tools.redisAt', { address: showAddress(target.address) });
  if (target.sentinel) return 'sentinel';
  if (announced === 'sentinel') throw new KeyrowError('invalid', msg('redis.isSentinel', { server }));
  if (announced === 'cluster') return target.cluster === false ? 'node' : 'cluster';
  if (announced === 'standalone' && target.cluster)
    throw new KeyrowError('invalid', msg('redis.notInCluster', { server }));
  return target.cluster ? 'cluster' : 'standalone';
}

/** Connects, so that a wrong address, password or database number fails here. */
export async function openRedis(target: RedisTarget): Promise<RedisStore> {
  let allowList = target.readOnly ? allowReads(undefined) : allowAll;
  const guard: Guard = (name, subcommand) => allowList(name, subcommand);
  const seed = new Node(target, target.address, guard);
  let topology: Topology = oneMaster(
    async () => seed,
    () => seed.close(),
  );
  const close = async () => {
    topology.close();
    target.route.close();
  };

  try {
    if (target.sentinel) topology = await followSentinel(target, target.sentinel, guard);
    const [first = seed] = await topology.masters();
    const { server, version, mode: announced } = await first.introduce();
    const mode = modeOf(target, announced);
    if (target.readOnly) allowList = allowReads(await first.ifOffered('COMMAND'));
    if (mode === 'cluster') {
      const cluster = new Cluster(target, seed, guard);
      topology = cluster;
      await cluster.reachAll();
    }
    return {
      label: `${target.sentinel ? `${target.sentinel.name}@` : ''}${showAddress(target.address)}/${target.db}`,
      db: target.db,
      flavor: server === 'valkey' ? 'valkey' : 'redis',
      version,
      mode,
      isCluster: mode === 'cluster' || mode === 'node',
      readOnly: target.readOnly,
      refusalOf: ([name, subcommand]) => guard(name, subcommand),
      call: async <R extends Reply>(...command: Command) => onlyReply(await topology.batch<R>([command])),
      batch: (commands) => topology.batch(commands),
      scan: (options) => topology.scan(options),
      masters: () => topology.masters(),
      masterOf: (key) => topology.masterOf(key),
      redirectOf: (from, error) => topology.redirectOf(from, error),
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}
