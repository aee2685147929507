import type { Bytes } from '../../../../shared/bytes.ts';
import { msg } from '../../../../shared/messages/message.ts';
import type { MappingSettings } from '../../../../shared/settings/mapping.ts';
import { MAX_RECORD_ROWS } from '../../../../shared/settings/related.ts';
import { DecodeError, type Value } from '../../codecs/codec.ts';
import { announcesFormat, decode } from '../../codecs/decode.ts';
import { bareValue } from '../held.ts';
import type { Relation } from '../relations.ts';
import { emptyRecord, NOTHING, type Row, type Shape, type Stored } from './shape.ts';

/** A Redis list or set is stored as one value, so that plans and History keep it like a string. */
export const packItems = (items: Bytes[]): Bytes => JSON.stringify(items) as Bytes;
export const unpackItems = (stored: Stored | null): Bytes[] => (stored === null ? [] : JSON.parse(stored as Bytes));

export function decodeItem(raw: Bytes, chain: string | undefined): Value {
  const { content } = decode(raw, chain);
  return content.kind === 'bytes' ? bareValue(content.bytes).value : content.value;
}

/** Whether each item is its row's cell, byte for byte, and in the rows' order where there is one. */
function holdsCells({ bindings, join }: Relation, settings: MappingSettings, stored: Stored, rows: Row[]): boolean {
  const [binding] = bindings.all;
  const isPlain = bindings.isSingleValue && !join.byItemIds && (settings.encoding?.value ?? 'text') === 'text';
  if (!isPlain || !binding || binding.codes || (binding.kind !== 'integer' && binding.kind !== 'text')) return false;
  if (rows.length > (join.limit ?? MAX_RECORD_ROWS)) return false;
  const cells = rows.map((row) => row[binding.position] ?? null);
  if (!cells.every((cell): cell is Bytes => cell !== null && !announcesFormat(cell))) return false;
  if (settings.layout !== 'set' && join.order.length > 0) return packItems(cells) === stored;
  return packItems(cells.sort()) === packItems(unpackItems(stored).sort());
}

/** A Redis list or set, with one item for each row. It is only ever evicted. */
export const collectionShape = (relation: Relation, settings: MappingSettings): Shape => ({
  open(stored) {
    const items = unpackItems(stored);
    if (items.length > MAX_RECORD_ROWS)
      throw new DecodeError(msg('mapping.tooManyItems', { maxRecordRows: MAX_RECORD_ROWS }));
    const value = items.map((raw) => decodeItem(raw, settings.encoding?.value));
    return { ...emptyRecord(stored), related: new Map([[relation, value]]) };
  },
  confirmEqual: (stored, { related }) =>
    holdsCells(relation, settings, stored, related?.[0] ?? []) ? NOTHING : undefined,
  write: () => undefined,
});
