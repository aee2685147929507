import { KeyrowError } from '../../../shared/errors.ts';
import type { Side } from '../../../shared/settings/mapping.ts';
import type { Stores } from '../../workspace/connect.ts';
import { openStores } from '../../workspace/open.ts';
import { printUrlNotes } from './open.ts';

export type Urls = Record<Side, string>;

/** Of a command that can search two servers for mappings, with no workspace file. */
export interface UrlOptions extends Partial<Urls> {
  thorough?: boolean;
}

export function urlsOf({ redis, sql }: UrlOptions): Urls | undefined {
  if (redis !== undefined && sql !== undefined) return { redis, sql };
  if (redis === undefined && sql === undefined) return undefined;
  throw new KeyrowError('invalid', 'Give both --redis and --sql, or neither to use the workspace file.');
}

export async function openUrls(urls: Urls): Promise<Stores> {
  const stores = await openStores(urls);
  printUrlNotes(stores.notes);
  return stores;
}
