import { itemAt } from '../../../shared/batches.ts';
import { type Bytes, joinBytes, showBytes, utf8 } from '../../../shared/bytes.ts';
import { type Message, msg } from '../../../shared/messages/message.ts';
import { packItems } from '../../model/mapping/shapes/collection.ts';
import { pairsOf } from '../../model/mapping/shapes/hash.ts';
import type { Stored } from '../../model/mapping/shapes/shape.ts';
import { setLayout } from '../../stores/redis/layouts/collections.ts';
import type { Command, Reply } from '../../stores/redis/store.ts';
import type { BoundMapping } from '../../workspace/mappings.ts';
import type { RedisChange } from '../history/change.ts';
import { RecordChange } from '../history/record-change.ts';
import { problemWith } from './naming.ts';
import type { Planned } from './policy.ts';

// Spring Data Redis keeps a hash `product:5` in the set `product`, and in a set such as `product:name:Lamp` for each
// indexed field. `product:5:idx` lists those sets. Its queries read the sets, so they must change with the hash.

const CLASS = utf8('_class');
const INDEX_LIST = utf8(':idx');

export const isSpringHash = (stored: Stored | null): boolean =>
  Array.isArray(stored) && stored.includes(CLASS) && pairsOf(stored).has(CLASS);

interface Entity {
  keyspace: Bytes;
  id: Bytes;
  isListed: boolean;
  indexes: Bytes[];
}

function withSets(change: RecordChange, { keyspace, id, isListed, indexes }: Entity): RedisChange {
  const { ref, after } = change.states;
  const list = { key: joinBytes(ref.key, INDEX_LIST) };
  const sets = after === null && !isListed ? indexes : [keyspace, ...indexes];
  const [join, leave] = (['SADD', 'SREM'] as const).map((name) => sets.map((set): Command => [name, set, id]));
  const listed = indexes.length > 0 ? packItems(indexes) : null;
  const { forward, backward, view, basis } = change;
  const otherKeys = [list.key, ...sets];
  const fields = sets.map((set) => ({ name: showBytes(set), [after === null ? 'before' : 'after']: showBytes(id) }));
  return {
    side: 'redis',
    view: { ...view, fields: [...view.fields, ...fields] },
    basis,
    forward: {
      ...forward,
      otherKeys,
      checks: [...forward.checks, ...setLayout.checks(list, listed)],
      writes: [
        ...forward.writes,
        ...(after === null ? [...(leave ?? []), ['DEL', list.key] as Command] : (join ?? [])),
      ],
    },
    backward: {
      ...backward,
      otherKeys,
      writes: [
        ...backward.writes,
        ...(after === null ? [...(join ?? []), ...setLayout.writes(list, null, listed)] : (leave ?? [])),
      ],
    },
  };
}

/** The indexed field that a rewrite changes. One that had no value is in no index yet, so it may be indexed too. */
function indexedField(
  { states: { before, after } }: RecordChange,
  { keyspace, indexes }: Entity,
  othersAreIndexed: boolean,
) {
  const [old, now] = [pairsOf(before), pairsOf(after)];
  const changed = [...new Set([...old.keys(), ...now.keys()])].filter((field) => old.get(field) !== now.get(field));
  return changed.find((field) =>
    old.has(field)
      ? indexes.some((index) => index.startsWith(`${keyspace}:${field}:`))
      : othersAreIndexed && field !== CLASS,
  );
}

/** Makes changes to Spring's hashes keep its sets true, and refuses those that cannot. */
export async function keepingSpringIndexes(bound: BoundMapping, planned: Planned[]): Promise<Planned[]> {
  const { redis, mapping } = bound;
  const [prefix = '', suffix] = mapping.identity.key.texts;
  const changes = planned
    .map(({ change }) => change)
    .filter((change) => change instanceof RecordChange)
    .filter(({ states }) => isSpringHash(states.before ?? states.after));
  if (changes.length === 0 || !prefix.endsWith(':') || suffix !== '') return planned;

  const keyspace = prefix.slice(0, -1) as Bytes;
  const idOf = (key: Bytes) => key.slice(prefix.length) as Bytes;
  const replies = await redis.batch<Reply>([
    ...changes.flatMap(({ states: { ref } }): Command[] => [
      ['SMEMBERS', joinBytes(ref.key, INDEX_LIST)],
      ['SISMEMBER', keyspace, idOf(ref.key)],
    ]),
    ['SRANDMEMBER', keyspace, 20],
  ]);
  const setOf = (reply: Reply | Error | undefined) => (Array.isArray(reply) ? (reply as Bytes[]) : []);
  const others = setOf(replies.at(-1));
  const lists = await redis.batch(others.map((id) => ['EXISTS', joinBytes(prefix as Bytes, id, INDEX_LIST)]));
  const othersAreIndexed = lists.includes('1' as Bytes);

  const revised = new Map<unknown, Planned>();
  for (const [at, change] of changes.entries()) {
    const { ref, before, after } = change.states;
    const indexes = setOf(itemAt(replies, 2 * at));
    const entity = { keyspace, id: idOf(ref.key), indexes, isListed: replies[2 * at + 1] === '1' };
    const refuse = (reason: Message) => revised.set(change, problemWith(bound, ref, 'failed', reason));
    const field = after === null ? undefined : indexedField(change, entity, othersAreIndexed || indexes.length > 0);
    const touchesSets = after === null ? entity.isListed || indexes.length > 0 : before === null && others.length > 0;
    if (field !== undefined) {
      refuse(msg('repair.springIndexSetsMayHold', { field: showBytes(field) }));
    } else if (touchesSets && redis.isCluster) {
      refuse(msg('repair.springIndexesInOtherSlots'));
    } else if (touchesSets) revised.set(change, { change: withSets(change, entity) });
  }
  return planned.map((each) => revised.get(each.change) ?? each);
}
