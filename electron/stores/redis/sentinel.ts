import { type Bytes, utf8 } from '../../../shared/bytes.ts';
import { hasCode, KeyrowError, wordingOf } from '../../../shared/errors.ts';
import { findMessage, Localized, msg } from '../../../shared/messages/message.ts';
import { type Address, showAddress } from '../net/address.ts';
import { LoginError } from '../net/failures.ts';
import { fieldsOf, Node } from './node.ts';
import { allowAll, type Guard } from './read-only.ts';
import type { RedisTarget } from './target.ts';
import { oneMaster, type Topology } from './topology.ts';

const POLL_MS = 500;

/**
 * Keeps asking the Sentinels for the master. Waiting for an error would be too late: after a failover the old master
 * goes on taking writes, which it will lose, until it is told.
 */
export async function followSentinel(
  target: RedisTarget,
  { name, others, username, password }: NonNullable<RedisTarget['sentinel']>,
  guard: Guard,
): Promise<Topology> {
  const login = { ...target, db: 0, username, password, readOnly: false };
  const sentinels = new Map<string, Node>();
  let adviser: Node | undefined;
  let master: Node | undefined;
  let timer: NodeJS.Timeout | undefined;
  let closed = false;

  function meet(address: Address): void {
    if (!sentinels.has(showAddress(address))) sentinels.set(showAddress(address), new Node(login, address, allowAll));
  }

  async function ask(sentinel: Node): Promise<void> {
    const reply = await sentinel
      .call<[Bytes, Bytes] | null>('SENTINEL', 'GET-MASTER-ADDR-BY-NAME', utf8(name))
      .catch((error) => {
        if (error instanceof LoginError && error.wording instanceof Localized) {
          const { id, values } = error.wording;
          const server = msg('redis.sentinelAt', { address: sentinel.address });
          throw new LoginError('sentinel.password', new Localized(id, { ...values, server }));
        }
        if (!findMessage(wordingOf(error), 'redis.unknownCommand')) throw error;
        throw new KeyrowError('invalid', msg('redis.redisNotSentinel', { address: sentinel.address }));
      });
    if (!reply) throw new KeyrowError('invalid', msg('redis.unknownMaster', { address: sentinel.address, name }));
    const location = { host: reply[0], port: Number(reply[1]) };
    if (master?.address === showAddress(location)) return;

    const named = new Node(target, location, guard);
    try {
      const { role = 'master' } = await named.introduce();
      if (role !== 'master' || closed) throw new KeyrowError('connection', msg('redis.noMasterNow', { name }));
    } catch (error) {
      named.close();
      throw error;
    }
    master?.close();
    master = named;
    for (const peer of (await sentinel.ifOffered<Bytes[][]>('SENTINEL', 'SENTINELS', utf8(name))) ?? []) {
      const { ip, port } = fieldsOf(peer);
      if (ip && !closed) meet({ host: ip, port: Number(port) });
    }
  }

  async function locate(): Promise<void> {
    let failure: unknown;
    for (const sentinel of new Set([...(adviser ? [adviser] : []), ...sentinels.values()])) {
      try {
        await ask(sentinel);
        adviser = sentinel;
        return;
      } catch (error) {
        if (!failure || hasCode(failure, 'connection')) failure = error;
      }
    }
    throw failure;
  }

  /** While no Sentinel answers, the last master stays in use. */
  function poll(): void {
    if (!closed) timer = setTimeout(() => locate().then(poll, poll), POLL_MS).unref();
  }

  function close(): void {
    closed = true;
    clearTimeout(timer);
    for (const node of [master, ...sentinels.values()]) node?.close();
  }

  for (const address of [target.address, ...others]) meet(address);
  await locate().catch((error) => {
    close();
    throw error;
  });
  poll();
  return oneMaster(async () => master as Node, close);
}
