import { z } from 'zod';
import type { RecentWorkspace } from '../../shared/api/workspace.ts';
import { COLORS } from '../../shared/settings/connection.ts';
import { dataFile } from './data-file.ts';
import type { Host } from './host.ts';
import { forgetSecrets } from './secrets.ts';
import { forgetTrust } from './trust.ts';

const recent = dataFile(
  'recent.json',
  z.object({
    name: z.string(),
    color: z.enum(COLORS).optional(),
    redis: z.string(),
    sql: z.string().optional(),
    openedAt: z.number().optional(),
  }),
);

export async function listRecent(host: Host): Promise<RecentWorkspace[]> {
  const workspaces = [...(await recent.read(host))].map(([path, entry]) => ({ path, ...entry }));
  return workspaces.sort((a, b) => (b.openedAt ?? 0) - (a.openedAt ?? 0));
}

export const noteRecent = (host: Host, { path, ...entry }: RecentWorkspace): Promise<void> =>
  recent.update(host, (entries) => entries.set(path, { ...entries.get(path), ...entry }));

export async function forgetWorkspace(host: Host, path: string): Promise<void> {
  await forgetSecrets(host, path);
  await forgetTrust(host, path);
  await recent.update(host, (entries) => entries.delete(path));
}
