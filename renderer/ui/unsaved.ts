import { useEffect } from 'react';
import { LEAVING_EVENT } from '../../shared/api/desktop.ts';
import { confirm } from './confirm.tsx';
import { t } from './text.ts';

/** Each says whether some input would be lost with the page. */
const holders = new Set<() => boolean>();
let isGivenUp = false;

const anyUnsaved = () => !isGivenUp && [...holders].some((isUnsaved) => isUnsaved());

/** For input that a store keeps while its screen is away. Returns the way to stop. */
export function guardUnsaved(isUnsaved: () => boolean): () => void {
  holders.add(isUnsaved);
  return () => holders.delete(isUnsaved);
}

/** The same for input that a component keeps. */
export function useUnsaved(isUnsaved: boolean): void {
  useEffect(() => guardUnsaved(() => isUnsaved), [isUnsaved]);
}

export const askToDiscard = (): Promise<boolean> =>
  confirm({
    title: t('unsaved.title'),
    body: t('unsaved.body'),
    act: t('unsaved.discard'),
    cancel: t('unsaved.keep'),
    danger: true,
  });

/** Runs `prepare` and reloads the page, unless the user would rather keep what they have typed. */
export async function reloadPage(prepare: () => void): Promise<void> {
  if (anyUnsaved() && !(await askToDiscard())) return;
  isGivenUp = true;
  prepare();
  location.reload();
}

/** Has the browser or the desktop shell ask before it closes or reloads the page. */
export function guardPage(): void {
  window.addEventListener(
    window.keyrow ? LEAVING_EVENT : 'beforeunload',
    (event) => anyUnsaved() && event.preventDefault(),
  );
}
