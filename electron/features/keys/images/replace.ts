import { type Bytes, utf8 } from '../../../../shared/bytes.ts';
import type { ChangeView } from '../../../../shared/changes.ts';
import { hasCode } from '../../../../shared/errors.ts';
import { isKeyType } from '../../../../shared/keys/values.ts';
import { type Message, msg } from '../../../../shared/messages/message.ts';
import type { RedisChange } from '../../../pipeline/history/change.ts';
import type { GuardedChange } from '../../../stores/redis/guarded-change.ts';
import type { Command, RedisStore } from '../../../stores/redis/store.ts';
import { labelOf, previewOf, previewOfPairs } from '../cells.ts';
import { type KeyState, ttlOf } from '../key-state.ts';
import { checksOf, isOfType, typeOf, writesOf } from './commands.ts';
import type { Contents, Image } from './contents.ts';
import { isOversized, MOST_BYTES, MOST_ELEMENTS } from './read.ts';

const SHOWN_ELEMENTS = 8;

type Line = [name: string, text: Message];

function firstOf<Item>(items: Item[], show: (item: Item, at: number) => Line): Line[] {
  const lines = items.slice(0, SHOWN_ELEMENTS).map(show);
  const more = items.length - lines.length;
  return more > 0 ? [...lines, ['…', msg('keys.moreElements', { count: more })]] : lines;
}

function linesOf(contents: Contents): Line[] {
  switch (contents.type) {
    case 'string':
      return [['value', previewOf(contents.value)]];
    case 'hash':
      return firstOf(contents.pairs, ([field, value]) => [labelOf(field), previewOf(value)]);
    case 'list':
      return firstOf(contents.items, (item, at) => [`[${at}]`, previewOf(item)]);
    case 'set':
      return firstOf(contents.items, (member) => [labelOf(member), 'member']);
    case 'zset':
      return firstOf(contents.scored, ([member, score]) => [labelOf(member), score]);
    case 'stream':
      return firstOf(contents.entries, ([id, pairs]) => [id, previewOfPairs(pairs)]);
    case 'module':
      return [['type', typeOf(contents)]];
  }
}

function fieldsOf(before: Contents | undefined, after: Contents | undefined): ChangeView['fields'] {
  const fields = new Map<string, ChangeView['fields'][number]>();
  for (const [name, text] of before ? linesOf(before) : []) fields.set(name, { name, before: text });
  for (const [name, text] of after ? linesOf(after) : []) fields.set(name, { ...fields.get(name), name, after: text });
  return [...fields.values()];
}

/** A server may refuse a module's payload, so `RESTORE` is left to replace the key by itself. */
const clearing = (key: Bytes, next: Image | undefined): Command[] =>
  next?.contents.type === 'module' ? [] : [['UNLINK', key]];

function swap(redis: RedisStore, key: Bytes, from: Image | undefined, to: Image | undefined): GuardedChange {
  const writes = [...(from ? clearing(key, to) : []), ...(to ? writesOf(redis, key, to.contents) : [])];
  return { key, checks: checksOf(key, from?.contents), writes, expiresAt: to?.expiresAt };
}

/** Turns one whole state of a key into another, and back. An absent image is an absent key. */
export function replaceKey(redis: RedisStore, key: Bytes, before?: Image, after?: Image): RedisChange {
  return {
    side: 'redis',
    view: {
      action: after ? 'write' : 'evict',
      key: labelOf(key),
      fields: fieldsOf(before?.contents, after?.contents),
      ttl: { before: before && ttlOf(before), after: after && ttlOf(after) },
    },
    forward: swap(redis, key, before, after),
    backward: swap(redis, key, after, before),
  };
}

/** The same for a key of which no copy is kept. Only the user's word allows that. */
export function replaceForGood(redis: RedisStore, state: KeyState, after?: Image): RedisChange {
  const { key, type } = state;
  const { side, view, forward } = replaceKey(redis, key, undefined, after);
  const lost = { name: type, before: msg('keys.notKept') };
  return {
    side,
    view: { ...view, fields: [lost, ...view.fields], ttl: { ...view.ttl, before: ttlOf(state) } },
    forward: { ...forward, checks: [isOfType(key, type)], writes: [...clearing(key, after), ...forward.writes] },
  };
}

/** Sends a payload that no server accepts, so nothing is written either way. */
async function mayRestore(redis: RedisStore, key: Bytes): Promise<boolean> {
  if (redis.readOnly) return true;
  const [reply] = await redis.batch([['RESTORE', key, 0, utf8('')]]);
  return !hasCode(reply, 'denied');
}

/** Says of each key why it could not be put back once removed, if so. It asks the server at most once. */
export function undoLimits(redis: RedisStore): (state: KeyState) => Promise<Message | undefined> {
  let restores: Promise<boolean> | undefined;
  return async (state) => {
    if (isOversized(state)) {
      return msg('keys.tooLargeToKeep', {
        key: labelOf(state.key),
        mostElements: MOST_ELEMENTS,
        mostBytes: MOST_BYTES / 2 ** 20,
      });
    }
    if (state.failure || state.type === 'none' || isKeyType(state.type)) return undefined;
    restores ??= mayRestore(redis, state.key);
    if (await restores) return undefined;
    return msg('keys.moduleType', { key: labelOf(state.key) });
  };
}
