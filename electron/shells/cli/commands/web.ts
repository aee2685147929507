import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { messageOf } from '../../../../shared/errors.ts';
import { nodeHost } from '../../../workspace/node-host.ts';
import { Unanswered } from '../../../workspace/questions.ts';
import { type ServeOptions, serveUntilInterrupted, withServeOptions } from '../../web/serve-command.ts';
import { addCommand } from '../command.ts';
import { printNote } from '../output.ts';

export function register(program: Command): void {
  const command = withServeOptions(addCommand(program, 'web', 'open the interface in a browser'));
  command.action(async (options: ServeOptions) => {
    const { Backend } = await import('../../../api/backend.ts');
    const backend = new Backend(nodeHost());
    const named = command.getOptionValueSource('config') !== 'default';
    return serveUntilInterrupted(backend, options, async () => {
      if (!named && !existsSync(options.config)) return;
      await backend.session.open(resolve(options.config), { trust: options.trust }).catch((error) => {
        if (named && !(error instanceof Unanswered)) throw error;
        backend.session.offered = resolve(options.config);
        printNote(`${options.config} is not open yet; the window will take it from here. ${messageOf(error)}`);
      });
    });
  });
}
