import { type ChildProcess, spawn } from 'node:child_process';
import { chmodSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Writable } from 'node:stream';
import { codeOf } from '../../../stores/net/failures.ts';

/** Each line that it reads lists the processes to end. Its input ends when this process does, however that comes. */
const GUARD = 'while read -r line; do pids=$line; done; [ -z "$pids" ] || { kill -9 $pids; sleep 1; }; rm -rf "$0"';

const children = new Set<ChildProcess>();
let root: string | undefined;
let guard: Writable | undefined;

export const removeFolder = (folder: string): void => rmSync(folder, { recursive: true, force: true, maxRetries: 5 });

/** Removes the scratch folders in `parent` whose processes have ended. */
export function sweepScratch(parent: string): void {
  for (const name of readdirSync(parent)) {
    const pid = /^keyrow-(\d+)-\w{6}$/.exec(name)?.[1];
    try {
      if (pid) process.kill(Number(pid), 0);
    } catch (error) {
      if (codeOf(error) === 'ESRCH') removeFolder(join(parent, name));
    }
  }
}

function makeRoot(): string {
  const folder = mkdtempSync(join(tmpdir(), `keyrow-${process.pid}-`));
  // A server may run as another user. The folders inside are private.
  chmodSync(folder, 0o711);
  process.on('exit', () => {
    for (const child of children) child.kill('SIGKILL');
    removeFolder(folder);
  });
  if (process.platform === 'win32') {
    // There Node's children end with their parent by themselves, and only their folders stay.
    sweepScratch(tmpdir());
  } else {
    const shell = spawn('/bin/sh', ['-c', GUARD, folder], { detached: true, stdio: ['pipe', 'ignore', 'ignore'] });
    shell.unref();
    guard = shell.stdin.on('error', () => {});
  }
  return folder;
}

/** A new private folder that goes with this process, even after `kill -9`. On Windows it then goes at the next start. */
export function scratchFolder(): string {
  root ??= makeRoot();
  return mkdtempSync(join(root, 'x'));
}

/** Makes a child end with this process, however that ends. */
export function endWithProcess(child: ChildProcess): void {
  root ??= makeRoot();
  const tellGuard = () => guard?.write(`${[...children].map(({ pid }) => pid).join(' ')}\n`);
  if (child.pid === undefined) return;
  children.add(child);
  tellGuard();
  child.once('exit', () => {
    children.delete(child);
    tellGuard();
  });
}
