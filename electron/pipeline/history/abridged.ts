import type { ChangeView } from '../../../shared/changes.ts';

/** Far more than a table shows of a value. */
const LONGEST = 20_000;
const LEAD = 1000;

type Field = ChangeView['fields'][number];

const isLong = (value: Field['before']): value is string => typeof value === 'string' && value.length > LONGEST;

function commonLength(a: Field['before'], b: Field['after']): number {
  let length = 0;
  if (typeof a === 'string' && typeof b === 'string') while (length < a.length && a[length] === b[length]) length++;
  return length;
}

function abridgedField(field: Field) {
  if (!isLong(field.before) && !isLong(field.after)) return field;
  const start = Math.max(0, commonLength(field.before, field.after) - LEAD);
  const end = start + LONGEST;
  // Joining makes a copy. A slice would keep the whole value alive.
  const cut = (value: Field['before']) =>
    value && typeof value === 'string'
      ? [start > 0 ? '…' : '', value.slice(start, end), end < value.length ? '…' : ''].join('')
      : value;
  return { ...field, before: cut(field.before), after: cut(field.after) };
}

/** A view for a list, which holds many at once: of a very long value it keeps the part where the change begins. */
export const abridged = (view: ChangeView): ChangeView => ({ ...view, fields: view.fields.map(abridgedField) });
