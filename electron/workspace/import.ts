import { readFile } from 'node:fs/promises';
import { z } from 'zod';
import type { ImportReport } from '../../shared/api/workspace.ts';
import type { ServerForm } from '../../shared/connection-form.ts';
import { KeyrowError } from '../../shared/errors.ts';
import { DEFAULT_PORTS } from '../../shared/settings/url.ts';
import { hostPort, showAddress } from '../stores/net/address.ts';
import { newFileText } from './configure.ts';
import { writeAtomically } from './disk.ts';
import type { Host } from './host.ts';
import { readEntry, readExport } from './import-formats.ts';
import { savedPaths } from './places.ts';
import { noteRecent } from './recent.ts';
import { saveSecrets } from './secrets.ts';

const named = z.object({ name: z.string().trim().min(1) });

function prepare(redis: ServerForm, given: string | undefined) {
  const address = showAddress(hostPort(redis, DEFAULT_PORTS.redis));
  const name = given ?? address;
  const secrets = new Map<string, string>();
  return { name, label: `${address}/${redis.database || 0}`, secrets, text: newFileText({ name, redis }, secrets) };
}

/**
 * No file is overwritten, and importing the same entry again makes no second one. `taken` holds this import's files:
 * two entries that differ only in a password have the same text, and must not share one.
 */
async function place(host: Host, name: string, text: string, taken: Set<string>): Promise<string> {
  for (const paths = savedPaths(host, name); ; ) {
    const path = paths.next().value;
    if (taken.has(path)) continue;
    const existing = await readFile(path, 'utf8').catch(() => undefined);
    if (existing === undefined) await writeAtomically(path, text);
    if (existing === undefined || existing === text) return path;
  }
}

/** Makes a saved workspace of each usable entry. It connects to nothing, and trusts nothing. */
export async function importConnections(host: Host, file: string): Promise<ImportReport> {
  const { tool, entries } = readExport(file);
  const report: ImportReport = { tool, imported: [], skipped: [], notes: [], passwordsInMemory: false };
  const taken = new Set<string>();
  for (const [at, entry] of entries.entries()) {
    const given = named.safeParse(entry).data?.name;
    try {
      const { redis, notes } = readEntry(entry);
      const { name, label, secrets, text } = prepare(redis, given);
      const path = await place(host, name, text, taken);
      taken.add(path);
      await saveSecrets(host, path, secrets, true);
      await noteRecent(host, { path, name, redis: label });
      report.imported.push(name);
      report.notes.push(...notes.map((note) => ({ name, note })));
      report.passwordsInMemory ||= secrets.size > 0 && !host.vault;
    } catch (error) {
      if (!(error instanceof KeyrowError)) throw error;
      report.skipped.push({ name: given ?? `#${at + 1}`, reason: error.wording });
    }
  }
  return report;
}
