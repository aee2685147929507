import type { Bytes } from '../../../../shared/bytes.ts';
import type { RecordRef } from '../../../../shared/findings.ts';
import type { LayoutName } from '../../../../shared/settings/mapping.ts';
import type { Command } from '../store.ts';

/** The command that adds `amount` to a number that a record holds as plain text. Only a `hash` needs its `field`. */
export function incrementCommand(
  layout: LayoutName | undefined,
  { key, member }: RecordRef,
  field: Bytes,
  amount: Bytes,
  isWhole = /^-?\d+$/.test(amount),
): Command {
  if (layout === 'zset-member') return ['ZINCRBY', key, amount, member ?? field];
  if (layout === 'string' || layout === 'json') return [isWhole ? 'INCRBY' : 'INCRBYFLOAT', key, amount];
  return [isWhole ? 'HINCRBY' : 'HINCRBYFLOAT', key, member ?? field, amount];
}
