import type { Bytes } from '../../shared/bytes.ts';
import type { RecordRef } from '../../shared/findings.ts';
import { firstItems, secondItems } from '../../shared/pairs.ts';
import type { Change } from '../history/change.ts';
import { RecordChange } from '../history/record-change.ts';
import type { Command } from '../redis/store.ts';
import type { BoundMapping } from '../workspace/mappings.ts';

/** The fields or members that a command writes. */
function membersIn([name, , ...args]: Command): unknown[] {
  if (name === 'HSET' || name === 'HSETNX') return firstItems(args);
  if (name === 'HDEL' || name === 'ZREM') return args;
  if (name === 'HINCRBY' || name === 'HINCRBYFLOAT') return args.slice(0, 1);
  const scoresFrom = args.findIndex((argument) => !/^(NX|XX|GT|LT|CH|INCR)$/.test(String(argument)));
  return name === 'ZADD' || name === 'ZINCRBY' ? secondItems(args.slice(scoresFrom)) : [];
}

/** The records of a mapping that changes made by hand have touched, on either side. */
export function touchedRecords({ mapping }: BoundMapping, changes: Change[]): RecordRef[] {
  const { identity } = mapping;
  const refs = changes.flatMap((change): RecordRef[] => {
    if (change.side === 'sql') {
      const ref = change.view.mapping === mapping.name ? identity.refOf(change.forward.id) : undefined;
      return ref ? [ref] : [];
    }
    if (change instanceof RecordChange) return [change.states.ref];
    const { forward, backward } = change;
    const keys = [forward.key, ...(forward.otherKeys ?? [])];
    if (!identity.member) return keys.map((key) => ({ key }));
    const members = new Set([...forward.writes, ...(backward?.writes ?? [])].flatMap(membersIn));
    return keys.flatMap((key) => [...members].map((member) => ({ key, member: String(member) as Bytes })));
  });
  return refs.filter((ref) => identity.idsOf(ref).length > 0);
}
