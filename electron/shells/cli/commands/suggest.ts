import type { Command } from 'commander';
import { KeyrowError } from '../../../../shared/errors.ts';
import type { Suggestions } from '../../../../shared/suggestions.ts';
import { searchMappings } from '../../../features/suggest/search.ts';
import { named } from '../../../features/suggest/suggestions.ts';
import { withoutPassword, workspaceText } from '../../../features/suggest/workspace-text.ts';
import { requireSql } from '../../../workspace/mappings.ts';
import { openStores } from '../../../workspace/open.ts';
import { addCommand, type CommonOptions } from '../command.ts';
import { noteEmptyDatabase } from '../empty-database.ts';
import { openForCommand, printUrlNotes } from '../open.ts';
import { printJson, printNote, printText } from '../output.ts';
import { loadServices } from '../with-workspace.ts';

interface Options extends CommonOptions {
  redis?: string;
  sql?: string;
  thorough?: boolean;
}

async function forUrls(redis: string, sql: string, { thorough }: Options): Promise<Suggestions> {
  const stores = await openStores({ redis, sql });
  printUrlNotes(stores.notes);
  const searching = searchMappings({ redis: stores.redis, sql: requireSql(stores) }, { thorough });
  const { proposals, ...scope } = await searching
    .finally(() => noteEmptyDatabase(stores.redis))
    .finally(() => stores.close());
  return { ...scope, suggestions: named(proposals) };
}

async function forWorkspace(options: Options): Promise<Suggestions> {
  const workspace = await openForCommand(options);
  const services = await loadServices(workspace);
  return services
    .suggest(options.thorough ? 'thorough' : 'quick')
    .finally(() => noteEmptyDatabase(workspace.redis))
    .finally(() => workspace.close());
}

async function suggest(options: Options): Promise<void> {
  const { redis, sql } = options;
  if ((redis === undefined) !== (sql === undefined)) {
    throw new KeyrowError('invalid', 'Give both --redis and --sql, or neither to use the workspace file.');
  }
  const hasUrls = redis !== undefined && sql !== undefined;
  const { suggestions, ...scope } = await (hasUrls ? forUrls(redis, sql, options) : forWorkspace(options));

  if (options.json) {
    const lines = suggestions.map(({ name, ...rest }) => ({ type: 'suggestion', mapping: name, ...rest }));
    printJson(...lines, { type: 'summary', suggested: suggestions.length, ...scope });
    return;
  }
  const connections = hasUrls
    ? { redis: withoutPassword('redis', redis), sql: withoutPassword('sql', sql) }
    : undefined;
  printText(
    workspaceText(suggestions, connections && { redis: connections.redis.settings, sql: connections.sql.settings }),
  );
  printNote(
    `Mappings found: ${suggestions.length}. Keys seen: ${scope.keysSeen}. Tables with a unique key: ${scope.tables}.`,
  );
  if (!scope.complete) printNote('The search was cut short. --thorough looks at every key and tries every table.');
  for (const variable of Object.values(connections ?? {}).flatMap(({ variables }) => variables)) {
    printNote(`The file holds no password: set ${variable} in the environment.`);
  }
}

export function register(program: Command): void {
  addCommand(program, 'suggest', 'print a workspace file with the mappings that the data supports')
    .option('--redis <url>', 'such as redis://127.0.0.1:6379/0; without URLs, what the workspace file lacks is printed')
    .option('--sql <url>', 'such as mysql://user@127.0.0.1:3306/shop')
    .option('--thorough', 'look at every key and try every table, however long it takes')
    .action(suggest);
}
