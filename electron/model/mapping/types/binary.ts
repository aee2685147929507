import { type Bytes, fromArray, showBytes, toArray, utf8 } from '../../../../shared/bytes.ts';
import { msg } from '../../../../shared/messages/message.ts';
import type { ColumnInfo } from '../../../../shared/tables.ts';
import type { RedisValue } from '../held.ts';
import { scalarText } from '../held.ts';
import { type ColumnType, unfit } from './column-type.ts';
import { isUuidColumn } from './kinds.ts';
import { UUID, UUID_ORDERS, uuidBytes, uuidText } from './uuid.ts';

const BASE64 = /^[\w+/-]*={0,2}$/;

export function binaryType(column: ColumnInfo): ColumnType {
  const isUuid = isUuidColumn(column);
  const asUuid = (cell: Bytes) => uuidText(cell, column.format);

  function read({ value, bare }: RedisValue): { bytes: Bytes; rule: 'same' | 'uuid' | 'base64' } | undefined {
    if (value instanceof Uint8Array) return { bytes: fromArray(value), rule: 'same' };
    if (typeof value !== 'string') return undefined;
    const uuid = isUuid ? uuidBytes(value, column.format) : undefined;
    if (uuid) return { bytes: uuid, rule: 'uuid' };
    if (bare) return { bytes: utf8(value), rule: 'same' };
    const isBase64 = BASE64.test(value) && value.replace(/=+$/, '').length % 4 !== 1;
    return isBase64 ? { bytes: fromArray(Buffer.from(value, 'base64')), rule: 'base64' } : undefined;
  }

  return {
    match(held, cell) {
      const found = read(held);
      if (found?.bytes === cell) return found.rule;
      // No two UUIDs are each other's bytes in another order by chance.
      if (found?.rule === 'uuid' && UUID_ORDERS.some((order) => uuidBytes(String(held.value), order) === cell))
        return 'uuid';
      // Serializers without a binary type hold bytes that happen to be UTF-8 as a string.
      const text = scalarText(held.value);
      return text !== undefined && utf8(text) === cell ? 'same' : undefined;
    },
    toCell(held) {
      const found = read(held);
      if (!found) throw unfit(msg('mapping.isNotBase64'));
      return found.bytes;
    },
    spell(cell, { examples: [example], bare }) {
      if (isUuid && typeof example === 'string' && UUID.test(example)) {
        return /[A-F]/.test(example) ? asUuid(cell).toUpperCase() : asUuid(cell);
      }
      if (isUuid && example === undefined) return asUuid(cell);
      return bare || example instanceof Uint8Array ? toArray(cell) : Buffer.from(cell, 'latin1').toString('base64');
    },
    show: (cell) => (isUuid ? asUuid(cell) : showBytes(cell)),
  };
}
