import { hasCode, KeyrowError } from '../../../shared/errors.ts';
import type { Side } from '../../../shared/settings/mapping.ts';
import type { Mapping } from '../../model/mapping/mapping.ts';
import { canCoincide } from '../../model/mapping/overlap.ts';
import { type BoundMapping, compileMapping, requireSql } from '../../workspace/mappings.ts';
import type { Workspace } from '../../workspace/workspace.ts';

const MASS_REMOVAL = 100;

/** Why removing `removals` of a side's `total` records, for lack of a counterpart, needs a person's say; else undefined. */
export function massRemoval(side: Side, removals: number, total: number): string | undefined {
  if (removals <= MASS_REMOVAL || removals * 2 <= total) return undefined;
  const [what, lacking] = side === 'redis' ? ['Redis records', 'row'] : ['rows', 'Redis record'];
  return `This would remove ${removals} of ${total} ${what} because they have no ${lacking}, so the mapping or a server is probably wrong.`;
}

function sharesRecords({ identity: a }: Mapping, { identity: b }: Mapping): boolean {
  return canCoincide(a.key, b.key) && (!a.member || !b.member || canCoincide(a.member, b.member));
}

function sharedColumn(a: Mapping, b: Mapping): string | undefined {
  const written = ({ bindings }: Mapping) =>
    bindings.all
      .filter(({ isId, column, optional }) => !isId && !optional && !column.generated)
      .map(({ column }) => column.name);
  return a.table.name === b.table.name ? written(a).find((name) => written(b).includes(name)) : undefined;
}

async function assertAlone(workspace: Workspace, mapping: Mapping, to: Side): Promise<void> {
  for (const [name, settings] of Object.entries(workspace.settings.mappings)) {
    if (name === mapping.name) continue;
    // A mapping that does not fit its table can write nothing.
    const other = await compileMapping(requireSql(workspace), name, settings).catch((error) => {
      if (!hasCode(error, 'invalid')) throw error;
    });
    if (!other) continue;
    const column = to === 'sql' && settings.truth === 'redis' ? sharedColumn(mapping, other) : undefined;
    const clash = sharesRecords(mapping, other)
      ? 'can name the same Redis record. Change a key template, or remove one of them'
      : column && `both write ${mapping.table.name}.${column}. Leave it out of one with ignore or fields`;
    if (clash)
      throw new KeyrowError(
        'refused',
        `Nothing is written, because mappings "${mapping.name}" and "${name}" ${clash}.`,
      );
  }
}

/** Throws unless this mapping may ever be written on that side. */
export async function assertWritable(workspace: Workspace, { mapping }: BoundMapping, to: Side): Promise<void> {
  const { name, settings, table } = mapping;
  const refuse = (reason: string) => new KeyrowError('refused', `Mapping "${name}" ${reason}.`);
  if (!settings.truth)
    throw refuse(
      'names no truth, so it is only compared. Set truth: sql if Redis is a cache, or truth: redis if Redis is written first',
    );
  if (to === 'sql' && table.isView) throw refuse(`is on the view ${table.name}, which is never written`);
  if (to === 'sql' && !table.transactional) {
    throw refuse(
      `is on ${table.name}, whose storage engine has no transactions, so a write could not be guarded. Convert it to InnoDB`,
    );
  }
  await assertAlone(workspace, mapping, to);
}
