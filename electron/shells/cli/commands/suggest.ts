import type { Command } from 'commander';
import type { Suggestions } from '../../../../shared/suggestions.ts';
import { searchMappings } from '../../../features/suggest/search.ts';
import { named } from '../../../features/suggest/suggestions.ts';
import { withoutPassword, workspaceText } from '../../../features/suggest/workspace-text.ts';
import { requireSql } from '../../../workspace/mappings.ts';
import { addCommand, type CommonOptions } from '../command.ts';
import { noteEmptyDatabase } from '../empty-database.ts';
import { openForCommand } from '../open.ts';
import { printJson, printNote, printText } from '../output.ts';
import { openUrls, type UrlOptions, type Urls, urlsOf } from '../urls.ts';
import { loadServices } from '../with-workspace.ts';

interface Options extends CommonOptions, UrlOptions {}

async function forUrls(urls: Urls, { thorough }: Options): Promise<Suggestions> {
  const stores = await openUrls(urls);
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
  const urls = urlsOf(options);
  const { suggestions, ...scope } = await (urls ? forUrls(urls, options) : forWorkspace(options));

  if (options.json) {
    const lines = suggestions.map(({ name, ...rest }) => ({ type: 'suggestion', mapping: name, ...rest }));
    printJson(...lines, { type: 'summary', suggested: suggestions.length, ...scope });
    return;
  }
  const connections = urls && { redis: withoutPassword('redis', urls.redis), sql: withoutPassword('sql', urls.sql) };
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
