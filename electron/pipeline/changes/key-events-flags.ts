import { randomUUID } from 'node:crypto';
import { type Bytes, utf8 } from '../../../shared/bytes.ts';
import { hasCode, KeyrowError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/message.ts';
import { keyOnEachMaster } from '../../stores/redis/master-keys.ts';
import type { Command, RedisNode, RedisStore } from '../../stores/redis/store.ts';
import { KeyEvents } from './key-events.ts';

const SETTING = 'notify-keyspace-events' as Bytes;

/** Keyspace events of every data type, with expiry and eviction. */
const ALL_FLAGS = 'Kg$lshzxet';

const lacking = (wanted: string, flags: string): string => {
  const present = flags.replace('A', ALL_FLAGS.slice(1));
  return [...wanted].filter((flag) => !present.includes(flag)).join('');
};

/** Undefined where `CONFIG` is forbidden or renamed. */
async function flagsOf(node: RedisNode): Promise<string | undefined> {
  try {
    return (await node.call<Bytes[]>('CONFIG', 'GET', SETTING))[1];
  } catch (error) {
    if (hasCode(error, 'connection')) throw error;
    return undefined;
  }
}

export interface MissingFlags {
  /** The wanted flags that some master lacks; empty if none does. */
  missing: string;
  /** The value of `notify-keyspace-events` that keeps what is set and adds those. */
  setting: string;
}

/** Reads the setting on every master. Undefined where `CONFIG` is forbidden. */
export async function missingFlags(redis: RedisStore, wanted = ALL_FLAGS): Promise<MissingFlags | undefined> {
  const settings = await Promise.all((await redis.masters()).map(flagsOf));
  if (!settings.every((flags) => flags !== undefined)) return undefined;
  const missing = [...wanted].filter((flag) => settings.some((flags) => lacking(flag, flags))).join('');
  return { missing, setting: [...new Set(settings.join('') + missing)].join('') };
}

/** Adds to each master those of `wanted` that it lacks. It lasts until that server restarts. */
export async function addFlags(redis: RedisStore, wanted: string): Promise<void> {
  for (const node of await redis.masters()) {
    const flags = await flagsOf(node);
    if (flags === undefined) {
      const ask = msg('changes.askOperatorForFlags', { wanted, setting: SETTING });
      throw new KeyrowError('denied', msg('changes.doesNotAllowConfig', { address: node.address, ask }));
    }
    const missing = lacking(wanted, flags);
    if (missing) await node.call('CONFIG', 'SET', SETTING, utf8(flags + missing));
  }
}

const EVENT_OF_FLAG: Record<string, string> = { h: 'hset', $: 'set', g: 'del', x: 'expired' };
const PROBE = 'keyrow:probe';

/**
 * For servers without `CONFIG`: writes a short-lived key under `keyrow:` on each master, and returns the wanted flags
 * whose events were not heard. Only `K`, `g`, `$`, `h` and `x` can be tried this way.
 */
export async function unheardFlags(redis: RedisStore, wanted: string): Promise<string> {
  const keys = [...(await keyOnEachMaster(redis, `${PROBE}:${randomUUID()}`)).values()];
  const heard = new Set<string>();
  const subscription = await new KeyEvents(redis).listen(utf8(`${PROBE}:*`), {
    event: ({ key, event }) => heard.add(`${event} ${key}`),
    gap: () => {},
  });
  try {
    for (const key of keys) {
      const commands: Command[] = [
        ['HSET', key, 1, 1],
        ['DEL', key],
        ['SET', key, 1, 'PX', 1],
      ];
      for (const reply of await redis.batch(commands)) if (reply instanceof KeyrowError) throw reply;
      // Looking at a key whose time is up makes it expire.
      while ((await redis.call('EXISTS', key)) !== '0');
    }
    if (!(await subscription.drain()))
      throw new KeyrowError('connection', msg('changes.subscriptionCutWhileListening'));
  } finally {
    subscription.close();
  }
  const unheard = (event?: string) => event && keys.some((key) => !heard.has(`${event} ${key}`));
  return heard.size === 0 ? wanted : [...wanted].filter((flag) => unheard(EVENT_OF_FLAG[flag])).join('');
}
