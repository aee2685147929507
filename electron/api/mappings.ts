import { KeyrowError } from '../../shared/errors.ts';
import { msg } from '../../shared/messages/message.ts';
import { sourceName } from '../../shared/settings/mapping.ts';
import { previewMapping } from '../pipeline/compare/preview.ts';
import { describeQuery, listTables } from '../stores/sql/catalog.ts';
import { bindSettings, requireSql, storesOf } from '../workspace/mappings.ts';
import { handle } from './handle.ts';

export const mappingsHandlers = {
  tables: handle.mappings.tables.handler(({ context }) => listTables(requireSql(context.workspace))),

  foreignKeys: handle.mappings.foreignKeys.handler(({ context }) =>
    requireSql(context.workspace).catalog.foreignKeys(),
  ),

  queryColumns: handle.mappings.queryColumns.handler(async ({ input, context }) => {
    const { columns } = await describeQuery(requireSql(context.workspace), input.query);
    return columns.map(({ name }) => name);
  }),

  preview: handle.mappings.preview.handler(async ({ input, context, signal }) =>
    previewMapping(await bindSettings(storesOf(context.workspace), sourceName(input), input, { quick: true }), signal),
  ),

  save: handle.mappings.save.handler(async ({ input: { name, replaces, settings }, context }) => {
    const { workspace } = context;
    if (name !== replaces && Object.hasOwn(workspace.settings.mappings, name)) {
      throw new KeyrowError('invalid', msg('common.mappingNameTaken', { name }));
    }
    await bindSettings(storesOf(workspace), name, settings, { quick: true });
    await workspace.saveMapping(name, settings, replaces);
  }),

  remove: handle.mappings.remove.handler(({ input, context }) => context.workspace.removeMapping(input.name)),
};
