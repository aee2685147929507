import { isNumber, LosslessNumber } from 'lossless-json';
import { type Bytes, utf8 } from '../../../../shared/bytes.ts';
import { KeyrowError } from '../../../../shared/errors.ts';
import { msg } from '../../../../shared/messages/message.ts';
import type { MappingSettings } from '../../../../shared/settings/mapping.ts';
import { type RedisValue, scalarText } from '../held.ts';
import type { ColumnType } from './column-type.ts';

export type CodeSettings = NonNullable<MappingSettings['values']>[string];

export interface CodeType extends ColumnType {
  /** False if `values` lists neither side, so that nothing can be said of the two. */
  canTell(held: RedisValue, cell: Bytes): boolean;
}

/** A column whose values Redis holds under other names, as an enum's ordinals. Each name stands for one value. */
export function codeType(plain: ColumnType, column: string, settings: CodeSettings): CodeType {
  const names = new Map<Bytes, string | number | boolean>();
  for (const [cell, name] of Object.entries(settings)) if (name !== null) names.set(utf8(cell), name);
  const cells = new Map<string | undefined, Bytes>(Array.from(names, ([cell, name]) => [String(name), cell]));
  if (cells.size < names.size) throw new KeyrowError('invalid', msg('mapping.duplicateValueName', { column }));
  const cellOf = (held: RedisValue) => cells.get(scalarText(held.value));

  return {
    canTell: (held, cell) => names.has(cell) || cellOf(held) !== undefined || !!plain.match(held, cell),
    match(held, cell) {
      const named = cellOf(held);
      if (named !== undefined) return named === cell ? 'code' : undefined;
      return plain.match(held, cell) ?? (names.has(cell) ? undefined : 'code');
    },
    toCell: (held) => cellOf(held) ?? plain.toCell(held),
    spell(cell) {
      const name = names.get(cell);
      return typeof name === 'number' && isNumber(String(name)) ? new LosslessNumber(String(name)) : (name as string);
    },
    show: plain.show,
  };
}
