import type { Binding } from '../../../model/mapping/bindings.ts';
import type { Mapping } from '../../../model/mapping/mapping.ts';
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
