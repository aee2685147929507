import { z } from 'zod';
import { dataFile } from './data-file.ts';
import type { Host } from './host.ts';

/** By workspace path, then by name: sealed by the system's keyring, in base64. */
const sealed = dataFile('secrets.json', z.record(z.string(), z.string()));

const inMemory = new WeakMap<Host, Map<string, Map<string, string>>>();

function memoryOf(host: Host, path: string): Map<string, string> {
  const workspaces = inMemory.get(host) ?? new Map<string, Map<string, string>>();
  const secrets = workspaces.get(path) ?? new Map<string, string>();
  inMemory.set(host, workspaces.set(path, secrets));
  return secrets;
}

/** What was typed for this workspace before. A secret that the keyring can no longer open is left out. */
export async function savedSecrets(host: Host, path: string): Promise<Map<string, string>> {
  const secrets = new Map<string, string>();
  const stored = host.vault ? (await sealed.read(host)).get(path) : undefined;
  for (const [name, box] of Object.entries(stored ?? {})) {
    const secret = await host.vault?.decrypt(Buffer.from(box, 'base64')).catch(() => undefined);
    if (secret !== undefined) secrets.set(name, secret);
  }
  return new Map([...secrets, ...memoryOf(host, path)]);
}

/** Keeps secrets until the process ends and, where there is a keyring and `remember` is set, beyond. */
export async function saveSecrets(
  host: Host,
  path: string,
  secrets: ReadonlyMap<string, string>,
  remember: boolean,
): Promise<void> {
  for (const [name, secret] of secrets) memoryOf(host, path).set(name, secret);
  if (!remember || !host.vault || secrets.size === 0) return;
  const boxes: Record<string, string> = {};
  for (const [name, secret] of secrets) boxes[name] = Buffer.from(await host.vault.encrypt(secret)).toString('base64');
  await sealed.update(host, (entries) => entries.set(path, { ...entries.get(path), ...boxes }));
}

export async function forgetSecrets(host: Host, path: string): Promise<void> {
  inMemory.get(host)?.delete(path);
  if ((await sealed.read(host)).has(path)) await sealed.update(host, (entries) => entries.delete(path));
}
