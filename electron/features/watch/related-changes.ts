import type { Mapping } from '../../model/mapping/mapping.ts';
import type { Comparison } from '../../pipeline/compare/comparison.ts';
import type { RowStep } from './recent-events.ts';
import type { Evidence } from './verdict/evidence.ts';

/** The changes that may have left a record's related rows different, and whether Redis holds what they replaced. */
export function relatedChanges(mapping: Mapping, { differences, related = [], opened }: Comparison, rows: RowStep[]) {
  const flattened = differences.flatMap((binding) => {
    const table = binding.source?.relations.at(-1)?.bindings.table.name;
    return table === undefined ? [] : { table, binding, slot: opened?.slots.get(binding), field: '' };
  });
  const found = [...flattened, ...related].map(({ table, binding, slot, field }) => {
    const ofTable = rows.filter((step) => step.related?.table === table);
    const regrouping = rows.filter(({ regroups }) => regroups?.includes(table));
    const ofItem = ofTable.filter((step) => field.includes(`[${step.related?.row}]`));
    if (!binding) {
      const moves = ofItem.filter((step) => regrouping.includes(step));
      return {
        steps: moves.length > 0 ? moves : regrouping.length > 0 ? regrouping : ofTable,
        isOld: moves.length > 0,
      };
    }
    const changeIn = ({ changes }: RowStep) =>
      changes.find(({ column }) => [column, `${table}.${column}`].includes(binding.column.name));
    const direct = (ofItem.length > 0 ? ofItem : ofTable).filter((step) => step.kind === 'update' && changeIn(step));
    const replacing = direct.filter((step) => {
      const before = changeIn(step)?.before;
      return before && mapping.match(binding, slot, before.cell);
    });
    return replacing.length > 0 ? { steps: direct, isOld: true } : { steps: [...direct, ...regrouping], isOld: false };
  });
  const value: Evidence['value'] = found.some(({ isOld }) => isOld) ? 'old' : 'unsure';
  return { causes: found.flatMap(({ steps }) => steps), value };
}
