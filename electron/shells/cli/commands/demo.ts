import type { Command } from 'commander';
import { nodeHost } from '../../../workspace/node-host.ts';
import { type ServeOptions, serveUntilInterrupted, withServeOptions } from '../../web/serve-command.ts';
import { addCommand } from '../command.ts';
import { printNote } from '../output.ts';

export function register(program: Command): void {
  withServeOptions(addCommand(program, 'demo', 'open the interface on private servers with a sample shop'))
    .option('--traffic', 'start with shoppers in the shop')
    .option('--postgres', 'keep the shop in PostgreSQL, not in MySQL')
    .action(async (options: ServeOptions & { traffic?: boolean; postgres?: boolean }) => {
      const { Backend } = await import('../../../api/backend.ts');
      const backend = new Backend(nodeHost());
      const { demo } = backend;
      return serveUntilInterrupted(backend, options, async () => {
        printNote('Starting private servers and filling the sample shop.');
        await demo.start(printNote, options.postgres ? 'postgres' : 'mysql');
        if (options.traffic) await demo.setTraffic(true);
        printNote(`Other commands can use the shop too, with --config ${backend.session.workspace.path}`);
      });
    });
}
