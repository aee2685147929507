import type { Command } from 'commander';
import { workspaceJsonSchema } from '../../../../shared/settings/json-schema.ts';
import { printText } from '../output.ts';

export function register(program: Command): void {
  program
    .command('schema')
    .description('print the JSON Schema of keyrow.yaml, for completion in an editor')
    .action(() => printText(JSON.stringify(workspaceJsonSchema(), null, 2)));
}
