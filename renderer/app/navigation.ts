import { create } from 'zustand';
import { createJSONStorage, persist } from 'zustand/middleware';
import type { Cursor, RowLink, RowQuery } from '../../shared/api/tables.ts';
import type { Bytes } from '../../shared/bytes.ts';
import type { RecordRef } from '../../shared/findings.ts';
import type { RecipeName } from '../../shared/recipes/index.ts';

export interface TablesParams extends Partial<RowLink>, Pick<RowQuery, 'sort'> {
  /** Where each page after the first starts, up to the one that is shown. */
  pages?: Cursor[];
  /** The place from which a link led here. */
  back?: TablesParams;
}

interface ScreenParams {
  overview: { tab?: string };
  keys: { key?: Bytes; member?: Bytes; search?: string };
  tables: TablesParams;
  compare: { mapping?: string; ref?: RecordRef };
  sync: { mapping?: string };
  activity: { tab?: string; mapping?: string; key?: Bytes };
  console: { tab?: string; command?: string; recipe?: RecipeName };
  history: { run?: string };
}

export type ScreenId = keyof ScreenParams;

interface Navigation {
  /** The file of the workspace that these places are in. */
  workspace?: string;
  screen: ScreenId;
  params: ScreenParams;
}

const HOME: Navigation = {
  screen: 'compare',
  params: { overview: {}, keys: {}, tables: {}, compare: {}, sync: {}, activity: {}, console: {}, history: {} },
};

/** Kept for the life of the tab, so that a reload comes back to the same place. */
export const useNavigation = create<Navigation>()(
  persist(() => HOME, { name: 'keyrow.navigation', version: 2, storage: createJSONStorage(() => sessionStorage) }),
);

/** Shows a screen: with `params` in place of its last ones, or else as it was left. */
export function navigate<Id extends ScreenId>(screen: Id, params?: ScreenParams[Id]): void {
  useNavigation.setState((now) => ({ screen, params: params ? { ...now.params, [screen]: params } : now.params }));
}

/** Changes a screen's params without going to it: for what happens by itself, which must not pull the user back. */
export function setParams<Id extends ScreenId>(screen: Id, params: ScreenParams[Id]): void {
  useNavigation.setState((now) => ({ params: { ...now.params, [screen]: params } }));
}

export const useParams = <Id extends ScreenId>(screen: Id): ScreenParams[Id] =>
  useNavigation(({ params }) => params[screen]);

/** Starts at `screen`, unless the places kept are this workspace's: they mean nothing in another. */
export function enterWorkspace(workspace: string, screen: ScreenId): void {
  if (useNavigation.getState().workspace !== workspace) useNavigation.setState({ ...HOME, workspace, screen });
}
