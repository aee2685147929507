import { planEviction } from '../features/tables/evict.ts';
import { holdersOf, pageStates } from '../features/tables/holders.ts';
import { BrowsedTable, cellsOf, linkOf } from '../features/tables/rows.ts';
import { recentMapping, requireSql } from '../workspace/mappings.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { handle } from './handle.ts';

const open = (workspace: Workspace, table: string) => BrowsedTable.open(requireSql(workspace), table);

export const tablesHandlers = {
  page: handle.tables.page.handler(async function* ({ input: { table, settleMs, ...query }, context, signal }) {
    const page = await (await open(context.workspace, table)).page(query, signal);
    yield { page };
    if (page.rows.length === 0) return;
    const rows = page.rows.map((row) => cellsOf(page.table, row));
    for await (const cache of pageStates(context.workspace, page.table, rows, { settleMs, signal })) yield { cache };
  }),

  row: handle.tables.row.handler(async ({ input, context, signal }) =>
    (await open(context.workspace, input.table)).row(input.row, signal),
  ),

  holders: handle.tables.holders.handler(async function* ({ input, context: { workspace }, signal }) {
    const table = await open(workspace, input.table);
    const row = cellsOf(table.info, await table.row(input.row, signal));
    yield* holdersOf(workspace, table.info, row, { settleMs: input.settleMs, signal });
  }),

  evict: handle.tables.evict.handler(async function* ({ input, context: { workspace, plans }, signal }) {
    yield* plans.preview(planEviction(workspace, await open(workspace, input.table), input.row, signal));
  }),

  linkOf: handle.tables.linkOf.handler(async ({ input, context, signal }) =>
    linkOf(await recentMapping(context.workspace, input.mapping), input.ref, signal),
  ),
};
