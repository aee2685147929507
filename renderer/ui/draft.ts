import { useState } from 'react';

const isSame = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

const isBlock = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** `fresh`, with what the user changed between `first` and `typed`. */
function merge(first: unknown, typed: unknown, fresh: unknown): unknown {
  if (isSame(first, typed)) return fresh;
  if (!isBlock(first) || !isBlock(typed) || !isBlock(fresh)) return typed;
  const names = Object.keys({ ...fresh, ...typed });
  return Object.fromEntries(names.map((name) => [name, merge(first[name], typed[name], fresh[name])]));
}

/**
 * A form's values, a way to change some, and whether they differ from those that it opened with.
 * At a new `revision` the form starts from `initial` again, and keeps what was typed.
 */
export function useDraft<Draft extends object>(initial: (last?: Draft) => Draft, revision?: unknown) {
  const [basis, setBasis] = useState(() => ({ first: initial(), revision }));
  const { first } = basis;
  const [draft, setDraft] = useState(first);
  if (basis.revision !== revision) {
    const fresh = initial(first);
    setBasis({ first: fresh, revision });
    setDraft(merge(first, draft, fresh) as Draft);
  }
  const change = (changed: Partial<Draft>) => setDraft((last) => ({ ...last, ...changed }));
  return { draft, change, isChanged: !isSame(draft, first) };
}
