import { useState } from 'react';

/** A form's values, a way to change some, and whether they differ from those that it opened with. */
export function useDraft<Draft extends object>(initial: () => Draft) {
  const [first] = useState(initial);
  const [draft, setDraft] = useState(first);
  const change = (changed: Partial<Draft>) => setDraft((last) => ({ ...last, ...changed }));
  return { draft, change, isChanged: JSON.stringify(draft) !== JSON.stringify(first) };
}
