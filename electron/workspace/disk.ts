import { isUtf8 } from 'node:buffer';
import { randomUUID } from 'node:crypto';
import { existsSync, statSync } from 'node:fs';
import { mkdir, open, readFile, realpath, rm, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, resolve } from 'node:path';
import stubbornFs from 'stubborn-fs';
import { KeyrowError, WordedError, wordingOf } from '../../shared/errors.ts';
import { type Message, msg } from '../../shared/messages/message.ts';
import { codeOf } from '../stores/net/failures.ts';

const MAX_BYTES = 2 ** 20;
/** Windows refuses a rename onto a file while any program has it open, as an indexer or a virus scanner briefly does. */
const RENAME_TIMEOUT_MS = 5000;

const REASONS: Record<string, Message> = {
  ENOENT: msg('workspace.noFile'),
  ENOTDIR: msg('workspace.notFolder'),
  EEXIST: msg('workspace.notFolder'),
  EACCES: msg('workspace.permissionDenied'),
  EPERM: msg('workspace.permissionDenied'),
  EROFS: msg('workspace.diskReadOnly'),
  ENOSPC: msg('workspace.diskIsFull'),
};

export const diskFailure = (verb: 'read' | 'write', path: string, cause: unknown): KeyrowError =>
  new KeyrowError(
    'invalid',
    msg(verb === 'read' ? 'workspace.cannotRead' : 'workspace.cannotWrite', {
      path,
      reason: REASONS[codeOf(cause)] ?? wordingOf(cause),
    }),
    { cause },
  );

/** An absolute path, with `~` for the home folder. */
export const resolvePath = (path: string, from = '.'): string => resolve(from, path.replace(/^~(?=$|[/\\])/, homedir));

export const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();

/** Reads a file that someone else may have named: never a device, a pipe or anything huge. */
export async function readSmallFile(path: string): Promise<Buffer> {
  try {
    const info = await stat(path);
    if (!info.isFile())
      throw new WordedError(msg(info.isDirectory() ? 'workspace.isFolder' : 'workspace.notOrdinaryFile'));
    if (info.size > MAX_BYTES) throw new WordedError(msg('workspace.fileTooLarge'));
    return await readFile(path);
  } catch (error) {
    throw diskFailure('read', path, error);
  }
}

export async function readTextFile(path: string, encoding: 'utf8' | 'latin1' = 'utf8'): Promise<string> {
  const bytes = await readSmallFile(path);
  if (bytes.includes(0) || (encoding === 'utf8' && !isUtf8(bytes))) {
    throw new KeyrowError('invalid', msg('workspace.notUtf8', { path }));
  }
  return bytes.toString(encoding);
}

/** After a crash the file is the old one or the new one. It keeps its permissions, and a link stays a link. */
export async function writeAtomically(path: string, text: string, newMode = 0o666): Promise<void> {
  const real = await realpath(path).catch(() => path);
  const temporary = `${real}.${randomUUID()}.tmp`;
  try {
    await mkdir(dirname(real), { recursive: true });
    const old = await stat(real).catch(() => undefined);
    if (old && !(old.mode & 0o200)) throw new WordedError(msg('workspace.fileReadOnly'));
    const file = await open(temporary, 'wx', old?.mode ?? newMode);
    try {
      if (old) await file.chmod(old.mode);
      await file.writeFile(text);
      await file.sync();
    } finally {
      await file.close();
    }
    await stubbornFs.retry.rename({ timeout: RENAME_TIMEOUT_MS })(temporary, real);
  } catch (error) {
    await rm(temporary, { force: true }).catch(() => {});
    throw diskFailure('write', path, error);
  }
}
