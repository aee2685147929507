import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';

/** Holds what can be fetched or made again: unpacked servers and empty SQL data folders. */
export const cachePath = (name = ''): string =>
  join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'keyrow', name);

/** A folder in the cache, filled on first use. It appears whole or not at all, even if processes race or die. */
export async function cachedFolder(name: string, fill: (draft: string) => Promise<void>): Promise<string> {
  const folder = cachePath(name);
  if (existsSync(folder)) return folder;
  await mkdir(cachePath(), { recursive: true });
  const draft = await mkdtemp(`${folder}-draft-`);
  try {
    await fill(draft);
    await rename(draft, folder);
  } catch (error) {
    await rm(draft, { recursive: true, force: true });
    const anotherProcessMadeIt = existsSync(folder);
    if (!anotherProcessMadeIt) throw error;
  }
  return folder;
}
