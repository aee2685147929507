import { type ExecFileOptions, execFile } from 'node:child_process';
import { promisify } from 'node:util';

/** Whom a program runs as, and in which folder. */
export type User = Pick<ExecFileOptions, 'uid' | 'gid' | 'cwd'>;

/** Runs a program to its end. A failure's message holds its standard error. */
export async function run(program: string, args: string[], user?: User): Promise<string> {
  const { stdout } = await promisify(execFile)(program, args, { ...user, maxBuffer: 2 ** 26, windowsHide: true });
  return stdout;
}
