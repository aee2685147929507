import { type Bytes, showBytes } from '../../../../shared/bytes.ts';
import type { Binding } from '../../../model/mapping/bindings.ts';
import { scalarText } from '../../../model/mapping/held.ts';
import type { Mapping } from '../../../model/mapping/mapping.ts';
import type { Slot } from '../../../model/mapping/shapes/shape.ts';
import { cellMoment } from '../../../model/mapping/types/dates.ts';
import { parseDecimal } from '../../../model/mapping/types/decimal.ts';
import { parseMoment, secondsOf } from '../../../model/mapping/types/moment.ts';
import { isTypeMarker } from '../../../model/mapping/wrappers/index.ts';
import type { Comparison } from '../../../pipeline/compare/comparison.ts';
import type { RowStep } from '../recent-events.ts';
import type { Evidence } from './evidence.ts';

const changesTo = ({ column }: Binding, rows: RowStep[]) =>
  rows.flatMap(({ kind, changes }) =>
    changes.filter((change) => change.column === column.name).map((change) => ({ kind, ...change })),
  );

/** Holds what Redis has in `bindings` against the rows' before-images. `complete` says that no change is missing. */
export function ageOfValue(
  mapping: Mapping,
  { opened }: Comparison,
  bindings: Binding[],
  rows: RowStep[],
  complete: boolean,
): Evidence['value'] {
  const ages = bindings.map((binding): Evidence['value'] => {
    const former = changesTo(binding, rows).flatMap(({ kind, before }) => (kind === 'insert' ? [] : [before]));
    const slot = opened?.slots.get(binding);
    if (former.some((value) => value && mapping.match(binding, slot, value.cell))) return 'old';
    return complete && former.every((value) => value?.exact) ? 'new' : 'unsure';
  });
  if (ages.includes('old') === ages.includes('new')) return 'unsure';
  return ages.includes('old') ? 'old' : 'new';
}

/** Whether the row holds something other than what the log last gave it, so that a change went unheard. */
export const contradictsLog = ({ row }: Comparison, bindings: Binding[], rows: RowStep[]): boolean =>
  bindings.some((binding) => {
    const last = changesTo(binding, rows).at(-1);
    return (
      !!row && !!last && (last.kind === 'delete' || (!!last.after?.exact && last.after.cell !== row[binding.position]))
    );
  });

/** Whether a hash has a field that is no column, or one that has kept up with a change since the others fell behind. */
export function hasOtherAim({ opened, differences, row }: Comparison, rows: RowStep[]): boolean {
  if (opened?.extras.some(({ name }) => !isTypeMarker(name))) return true;
  if (!row) return false;
  const differs = (name: string) => differences.some(({ column }) => column.name === name);
  const last = rows.findLastIndex(({ changes }) => changes.some(({ column }) => differs(column)));
  return rows
    .slice(last)
    .some(({ kind, changes }) => kind === 'update' && changes.some(({ column }) => !differs(column)));
}

const QUARTER_HOUR = 900;
/** The furthest that two zones are apart, in seconds. */
const WIDEST_OFFSET = 26 * 3600;

/** Unreadable as a time, or the same reading in another zone. */
function isShiftedTime(slot: Slot, cell: Bytes): boolean {
  const [held, stored] = [parseMoment(slot.held.value), cellMoment(cell)];
  if (!held || !stored) return true;
  const apart = Math.abs(secondsOf(held.nanos) - secondsOf(stored.nanos));
  return apart <= WIDEST_OFFSET && (apart + 1) % QUARTER_HOUR <= 2;
}

/** Unreadable as a number, in another unit such as cents, rounded, or taken through a float. */
function isConvertedNumber(text: string, cell: Bytes): boolean {
  const [held, stored] = [parseDecimal(text), parseDecimal(cell)];
  if (!held || !stored || held.digits === stored.digits) return true;
  const apart = Math.abs(Number(text) - Number(cell));
  const isRounded = held.exponent > stored.exponent && apart < 10 ** Math.min(0, held.exponent);
  return isRounded || (held.digits.length > 6 && apart <= Math.abs(Number(cell)) * 2 ** -23);
}

/** The same letters and digits, whatever their case, order and punctuation, but for those that a character set spoils. */
function isRespelledText(text: string, stored: string): boolean {
  const kept = /[?\ufffd\u0080-\u00ff]/.test(text) ? /[a-z\d]/g : /[\p{L}\p{N}]/gu;
  const lettersOf = (some: string) => some.normalize().toLowerCase().match(kept)?.sort().join('');
  return lettersOf(text) === lettersOf(stored);
}

function resembles({ kind }: Binding, slot: Slot, cell: Bytes | null): boolean {
  const text = scalarText(slot.held.value) ?? '';
  if (cell === null) return /^(|null|nil|none|undefined|nan|0|false)$/i.test(text);
  if (kind === 'datetime' || kind === 'timestamp' || kind === 'date') return isShiftedTime(slot, cell);
  if (kind === 'integer' || kind === 'decimal' || kind === 'float') return isConvertedNumber(text, cell);
  return isRespelledText(text, showBytes(cell));
}

/** Whether Redis may hold the row's own values in `bindings`, spoiled in one of the usual ways of converting them. */
export const looksLikeRow = ({ opened, row }: Comparison, bindings: Binding[]): boolean =>
  !!row &&
  bindings.every((binding) => {
    const slot = opened?.slots.get(binding);
    return !slot || resembles(binding, slot, row[binding.position] ?? null);
  });
