import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

/** Runs a program to its end. A failure's message holds its standard error. */
export async function run(program: string, args: string[]): Promise<string> {
  const { stdout } = await promisify(execFile)(program, args, { maxBuffer: 2 ** 26, windowsHide: true });
  return stdout;
}
