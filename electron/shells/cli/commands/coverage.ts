import type { Command } from 'commander';
import { type KeyFamily, keysIn } from '../../../../shared/api/overview.ts';
import { count, counted } from '../../../../shared/wording.ts';
import { countKeys } from '../../../stores/redis/key-count.ts';
import { addCommand, type CommonOptions, EXIT } from '../command.ts';
import { noteEmptyDatabase } from '../empty-database.ts';
import { printJson, printTable, printText } from '../output.ts';
import { withProgress } from '../progress.ts';
import { loadServices, withWorkspace } from '../with-workspace.ts';

const familyLine = ({ pattern, keys, mapping, reason }: KeyFamily) => ({
  type: 'family',
  pattern,
  keys,
  mapping: mapping ?? null,
  reason: reason ?? null,
});

function printFamilies(families: KeyFamily[]): void {
  printTable(
    ['PATTERN', 'KEYS', 'MAPPING', 'WHY NONE'],
    families.map(({ pattern, keys, mapping, reason }) => [pattern, count(keys), mapping ?? '-', reason ?? '']),
  );
  const covered = keysIn(families.filter(({ mapping }) => mapping !== undefined));
  printText(`\nMappings cover ${count(covered)} of ${counted(keysIn(families), 'key')}.`);
  if (families.some(({ suggestion }) => suggestion)) printText('keyrow suggest prints the suggested mappings.');
}

export function register(program: Command): void {
  addCommand(program, 'coverage', 'list the families of keys, and the mapping that checks each; it only reads').action(
    (options: CommonOptions) =>
      withWorkspace(options, async (workspace, signal) => {
        const { coverage } = await loadServices(workspace);
        const total = (await countKeys(workspace.redis)) ?? Number.POSITIVE_INFINITY;
        let families: KeyFamily[] = [];
        await withProgress('keys', async (report) => {
          for await ({ families } of coverage(true, signal)) {
            report(keysIn(families) / Math.max(1, total));
          }
        });
        if (options.json) printJson(...families.map(familyLine));
        else if (families.length === 0) printText('This database has no keys.');
        else printFamilies(families);
        await noteEmptyDatabase(workspace.redis);
        return EXIT.done;
      }),
  );
}
