import { Command, CommanderError } from 'commander';
import { version } from '../../../package.json';
import { messageOf } from '../../../shared/errors.ts';
import { EXIT } from './command.ts';
import { printNote } from './output.ts';
import { withoutGivenPasswords, withoutPasswords } from './passwords.ts';

const program = new Command('keyrow')
  .description('See where Redis and MySQL or PostgreSQL disagree, repair it safely, and keep the two in step.')
  .version(version)
  .addHelpText(
    'after',
    '\nExit status: 0 nothing is left to do, 1 drift or planned or failed changes remain, 2 an error or a refusal.',
  )
  .configureOutput({ outputError: (text, write) => write(withoutPasswords(text)) })
  .exitOverride();

const commands = import.meta.glob<(program: Command) => void>(['./commands/*.ts', '!./commands/*.test.ts'], {
  eager: true,
  import: 'register',
});
for (const register of Object.values(commands)) register(program);

// A reader such as `head` may leave early. The work goes on, since it may be writing.
process.stdout.on('error', () => {});

program.parseAsync().catch((error) => {
  if (!(error instanceof CommanderError)) printNote(`keyrow: ${withoutGivenPasswords(messageOf(error))}`);
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? EXIT.done : EXIT.error;
});
