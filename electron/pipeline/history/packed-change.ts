import { itemAt } from '../../../shared/batches.ts';
import type { Bytes } from '../../../shared/bytes.ts';
import { withIds, withMessages } from '../../../shared/messages/message.ts';
import type { Mapping } from '../../model/mapping/mapping.ts';
import type { Row, Stored } from '../../model/mapping/shapes/shape.ts';
import type { Id } from '../../model/mapping/template.ts';
import type { FieldExpiry } from '../../stores/redis/field-expiries.ts';
import type { Change } from './change.ts';
import { RecordChange } from './record-change.ts';
import { Reversal, recordIn } from './reversal.ts';

/** A hash's fields in order, each with the place of its value in the row, or `SPELLED_OUT`. */
type Form = [field: Bytes, place: number][];
const SPELLED_OUT = -1;

/** A hash is its form, or 0 for that of the batch's last hash in the same position, then its spelled-out values. */
type PackedHash = [form: Form | 0, ...values: Bytes[]];
type PackedStored = Bytes | PackedHash | null;

/** As `PTTL` says it. */
const [NO_EXPIRY, NO_KEY] = [-1, -2];

type PackedRecord = [
  key: Bytes,
  row: Row | null,
  before: PackedStored,
  after: PackedStored,
  pttl: number,
  /** `id` is given where there is no row to tell it. */
  rarer?: { member?: Bytes; id?: Id; expiresAt?: number; fieldExpiries?: FieldExpiry[]; isReversed?: true },
];

/** A change as JSON. One to a record is a list that repeats neither field names nor the row; any other is itself. */
export type PackedChange = PackedRecord | Change;

const NO_ROW: Row = [];

function hasForm(hash: Bytes[], row: Row, form: Form): boolean {
  if (hash.length !== form.length * 2) return false;
  for (let at = 0; at < form.length; at++) {
    const field = itemAt(form, at);
    if (hash[at * 2] !== field[0] || (field[1] !== SPELLED_OUT && hash[at * 2 + 1] !== row[field[1]])) return false;
  }
  return true;
}

function storedPacker(): (stored: Stored | null, row: Row) => PackedStored {
  let form: Form = [];
  return (stored, row) => {
    if (!Array.isArray(stored)) return stored;
    const packed: PackedHash = [0];
    if (!hasForm(stored, row, form)) {
      form = [];
      for (let at = 0; at < stored.length; at += 2)
        form.push([itemAt(stored, at), row.indexOf(itemAt(stored, at + 1))]);
      packed[0] = form;
    }
    for (let at = 0; at < form.length; at++) {
      if (itemAt(form, at)[1] === SPELLED_OUT) packed.push(itemAt(stored, at * 2 + 1));
    }
    return packed;
  };
}

function storedUnpacker(): (packed: PackedStored, row: Row) => Stored | null {
  let form: Form = [];
  return (packed, row) => {
    if (!Array.isArray(packed)) return packed;
    form = packed[0] || form;
    const hash: Bytes[] = [];
    let next = 1;
    for (const field of form) hash.push(field[0], (field[1] === SPELLED_OUT ? packed[next++] : row[field[1]]) as Bytes);
    return hash;
  };
}

/** Only a key edit has messages among its fields. */
const withRemarks = (change: Change, convert: typeof withIds): Change =>
  change.view.mapping === undefined
    ? { ...change, view: { ...change.view, fields: change.view.fields.map(convert) } }
    : change;

/** Packs the changes of one batch, in order. */
export function changePacker(): (change: Change) => PackedChange {
  const [packBefore, packAfter] = [storedPacker(), storedPacker()];
  return (change) => {
    const record = recordIn(change);
    if (!record) return withRemarks(change, withIds);
    const isReversed = record !== change || undefined;
    const { ref, id, row, before, after, ttlMs, expiresAt, fieldExpiries } = record.states;
    const pttl = ttlMs === undefined ? NO_KEY : (ttlMs ?? NO_EXPIRY);
    const packed: PackedRecord = [
      ref.key,
      row,
      packBefore(before, row ?? NO_ROW),
      packAfter(after, row ?? NO_ROW),
      pttl,
    ];
    if (!row || ref.member !== undefined || expiresAt !== undefined || fieldExpiries || isReversed) {
      packed.push({ member: ref.member, id: row ? undefined : id, expiresAt, fieldExpiries, isReversed });
    }
    return packed;
  };
}

/** Unpacks the changes of one batch, in order. `mapping` is that of its records. */
export function changeUnpacker(mapping: Mapping | undefined): (packed: PackedChange) => Change {
  const [unpackBefore, unpackAfter] = [storedUnpacker(), storedUnpacker()];
  return (packed) => {
    if (!Array.isArray(packed)) return withRemarks(packed, withMessages);
    if (!mapping) throw new TypeError('A packed record needs its mapping');
    const [key, row, before, after, pttl, rarer] = packed;
    const record = new RecordChange(mapping, {
      ref: rarer?.member === undefined ? { key } : { key, member: rarer.member },
      id: rarer?.id ?? (row?.slice(0, mapping.identity.columns.length) as Id),
      row,
      before: unpackBefore(before, row ?? NO_ROW),
      after: unpackAfter(after, row ?? NO_ROW),
      ttlMs: pttl === NO_KEY ? undefined : pttl === NO_EXPIRY ? null : pttl,
      expiresAt: rarer?.expiresAt,
      fieldExpiries: rarer?.fieldExpiries,
    });
    return rarer?.isReversed ? new Reversal(record) : record;
  };
}
