import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { KeyrowError } from '../../shared/errors.ts';
import { inTurn } from '../../shared/in-turn.ts';
import { msg } from '../../shared/messages/message.ts';
import { codeOf } from '../stores/net/failures.ts';
import { diskFailure, writeAtomically } from './disk.ts';
import type { Host } from './host.ts';

const VERSION = 1;
const versioned = z.object({ version: z.number(), entries: z.unknown() });

/** A small table in the data folder, readable by its owner alone. */
export function dataFile<Entry>(name: string, entrySchema: z.ZodType<Entry>) {
  const turn = inTurn();

  async function read(host: Host): Promise<Map<string, Entry>> {
    const path = join(host.dataFolder, name);
    const text = await readFile(path, 'utf8').catch((error) => {
      if (codeOf(error) !== 'ENOENT') throw diskFailure('read', path, error);
    });
    if (text === undefined) return new Map();
    try {
      const { version, entries } = versioned.parse(JSON.parse(text));
      if (version > VERSION) throw new KeyrowError('invalid', msg('workspace.fileTooNew', { path }));
      return new Map(Object.entries(z.record(z.string(), entrySchema).parse(entries)));
    } catch (error) {
      throw error instanceof KeyrowError ? error : new KeyrowError('invalid', msg('workspace.fileDamaged', { path }));
    }
  }

  const update = (host: Host, change: (entries: Map<string, Entry>) => void): Promise<void> =>
    turn(async () => {
      const entries = await read(host);
      change(entries);
      const text = JSON.stringify({ version: VERSION, entries: Object.fromEntries(entries) }, null, 2);
      await writeAtomically(join(host.dataFolder, name), `${text}\n`, 0o600);
    });

  return { read, update };
}
