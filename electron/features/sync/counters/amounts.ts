import { itemAt } from '../../../../shared/batches.ts';
import { type Bytes, showBytes, utf8 } from '../../../../shared/bytes.ts';
import { KeyrowError } from '../../../../shared/errors.ts';
import { msg } from '../../../../shared/messages/message.ts';
import type { Binding } from '../../../model/mapping/bindings.ts';
import { bareBytes, bareValue } from '../../../model/mapping/held.ts';
import type { Row, Slot } from '../../../model/mapping/shapes/shape.ts';
import { showCell } from '../../../model/mapping/shown.ts';
import { unscaledText } from '../../../model/mapping/types/decimal.ts';
import type { Comparison } from '../../../pipeline/compare/comparison.ts';
import type { SqlChange, Transfer } from '../../../pipeline/history/change.ts';
import { namesOf } from '../../../pipeline/repair/naming.ts';
import { incrementCommand } from '../../../stores/redis/layouts/increments.ts';
import type { RowCells } from '../../../stores/sql/row-write.ts';
import type { BoundMapping } from '../../../workspace/mappings.ts';
import type { Decision } from '../results.ts';
import type { Staged } from './staging.ts';

export const isCounter = ({ isId, column }: Binding): boolean => !isId && !column.generated;

/** A record's counter fields. */
export function countersOf({ mapping }: BoundMapping, { status, stored, opened }: Comparison): [Binding, Slot][] {
  if (stored === null || status === 'unreadable') return [];
  return [...(opened ?? mapping.shape.open(stored)).slots].filter(([binding]) => isCounter(binding));
}

export const amountsOf = (counters: [Binding, Slot][]): Staged['amounts'] =>
  counters.map(([{ column }, { source, held }]) => [column.name, source?.raw ?? bareBytes(held.value)]);

/** Both are cells of one column, so exact ones have the same number of decimals. */
function sum({ kind }: Binding, a: Bytes | null, b: Bytes): Bytes {
  if (a === null) return b;
  if (kind === 'float') return utf8(String(Number(a) + Number(b)));
  const unscaled = BigInt(a.replace('.', '')) + BigInt(b.replace('.', ''));
  return utf8(unscaledText(unscaled, b.split('.')[1]?.length ?? 0));
}

const negated = (amount: Bytes): Bytes => (amount.startsWith('-') ? amount.slice(1) : `-${amount}`) as Bytes;

/** Lets undo give the amounts back to their record. */
function transferOf({ mapping }: BoundMapping, { ref, amounts }: Omit<Staged, 'key'>): Transfer {
  const moving = amounts.filter(([, amount]) => Number(amount) !== 0);
  const adding = (sign: (amount: Bytes) => Bytes) =>
    moving.map(([column, amount, field]) =>
      incrementCommand(mapping.settings.layout, ref, field ?? utf8(column), sign(amount)),
    );
  return { key: ref.key, writes: adding(negated), opposite: adding((amount) => amount) };
}

/** The guarded write that adds amounts to a row, or makes the row; or why there can be none. */
export function planAddition(
  bound: BoundMapping,
  { ref, id, amounts }: Omit<Staged, 'key'>,
  row: Row | null,
): Decision {
  const { mapping, table } = bound;
  if (row && table.idText(row) !== table.idText(id)) {
    return { failure: msg('sync.idSpelledDifferently') };
  }
  const totals = new Map<Binding, Bytes>();
  for (const [name, amount] of amounts) {
    const binding = mapping.bindings.all.find(({ column }) => column.name === name);
    if (!binding) return { failure: msg('sync.amountWaits', { name }) };
    try {
      const before = totals.get(binding) ?? row?.[binding.position] ?? null;
      totals.set(binding, sum(binding, before, binding.type.toCell(bareValue(amount))));
    } catch (error) {
      if (!(error instanceof KeyrowError)) throw error;
      const shown = JSON.stringify(showBytes(amount).slice(0, 80));
      return {
        failure: msg('sync.cannotAdd', { shown, name, declared: binding.column.declared, message: error.wording }),
      };
    }
  }
  const cells = [...totals];
  const idImage: RowCells = row ? [] : table.idColumns.map(({ name }, at) => [name, itemAt(id, at)]);
  const change: SqlChange = {
    side: 'sql',
    view: {
      ...namesOf(bound, ref),
      action: row ? 'update' : 'insert',
      fields: cells.map(([binding, cell]) => ({
        name: binding.column.name,
        before: row ? showCell(binding, row[binding.position]) : undefined,
        after: showCell(binding, cell),
      })),
    },
    forward: {
      id,
      expect: row && cells.map(([{ column, position }]) => [column.name, itemAt(row, position)]),
      set: [...idImage, ...cells.map(([{ column }, cell]): RowCells[number] => [column.name, cell])],
      transfer: transferOf(bound, { ref, id, amounts }),
    },
  };
  return { change };
}
