import { isDeepStrictEqual } from 'node:util';
import { hasCode, KeyrowError } from '../../../shared/errors.ts';
import { type Message, msg } from '../../../shared/messages/message.ts';
import type { Side } from '../../../shared/settings/mapping.ts';
import type { Mapping } from '../../model/mapping/mapping.ts';
import { canCoincide } from '../../model/mapping/overlap.ts';
import { prefixOf } from '../../model/mapping/template.ts';
import { type BoundMapping, compileMapping, requireSql } from '../../workspace/mappings.ts';
import type { Workspace } from '../../workspace/workspace.ts';

const MASS_REMOVAL = 100;

/** Why removing `removals` of a side's `total` records, for lack of a counterpart, needs a person's say; else undefined. */
export function massRemoval(side: Side, removals: number, total: number): Message | undefined {
  if (removals <= MASS_REMOVAL || removals * 2 <= total) return undefined;
  const [what, lacking] =
    side === 'redis'
      ? [msg('repair.redisRecords'), msg('repair.row')]
      : [msg('repair.rows'), msg('repair.redisRecord')];
  return msg('repair.massRemoval', { removals, total, what, lacking });
}

function sharesRecords({ identity: a }: Mapping, { identity: b }: Mapping): boolean {
  return canCoincide(a.key, b.key) && (!a.member || !b.member || canCoincide(a.member, b.member));
}

function sharedColumn(a: Mapping, b: Mapping): string | undefined {
  const written = ({ bindings }: Mapping) =>
    bindings.all
      .filter(({ isId, column, optional }) => !isId && !optional && !column.generated)
      .map(({ column }) => column.name);
  return isDeepStrictEqual(a.table.location, b.table.location)
    ? written(a).find((name) => written(b).includes(name))
    : undefined;
}

async function assertAlone(workspace: Workspace, mapping: Mapping, to: Side): Promise<void> {
  for (const [name, settings] of Object.entries(workspace.settings.mappings)) {
    const [own, theirs] = [prefixOf(mapping.settings.key), prefixOf(settings.key)];
    const mayShareTable =
      to === 'sql' && settings.table?.toLowerCase().includes(mapping.table.location.table.toLowerCase());
    if (name === mapping.name || !(own.startsWith(theirs) || theirs.startsWith(own) || mayShareTable)) continue;
    // A mapping that does not fit its table can write nothing.
    const other = await compileMapping(requireSql(workspace), name, settings).catch((error) => {
      if (!hasCode(error, 'invalid')) throw error;
    });
    if (!other) continue;
    const column = to === 'sql' && settings.truth === 'redis' ? sharedColumn(mapping, other) : undefined;
    const clash = sharesRecords(mapping, other)
      ? msg('repair.overlappingKeys', { mapping: mapping.name, name })
      : column && msg('repair.overlappingWrites', { mapping: mapping.name, name, table: mapping.table.name, column });
    if (clash) throw new KeyrowError('refused', clash);
  }
}

/** Throws unless this mapping may ever be written on that side. */
export async function assertWritable(workspace: Workspace, { mapping }: BoundMapping, to: Side): Promise<void> {
  const { name, settings, table } = mapping;
  const refuse = (reason: Message) => new KeyrowError('refused', reason);
  if (!settings.truth) throw refuse(msg('repair.mappingNamesNoTruth', { name }));
  if (to === 'sql' && table.isView) throw refuse(msg('repair.mappingIsView', { name, table: table.name }));
  if (to === 'sql' && !table.transactional) {
    throw refuse(msg('repair.noTransactions', { name, table: table.name }));
  }
  await assertAlone(workspace, mapping, to);
}
