import { Note } from '../../ui/states.tsx';
import { errorText } from '../../ui/translated.ts';
import { t } from './text.ts';
import type { Run } from './use-plan.ts';

/** How a run ended. Only one that did everything that it planned is green. */
export function RunNote({ run: { outcome, complete }, error }: { run: Run; error: unknown }) {
  if (error) {
    return (
      <Note tone="danger" title={t('brokeOff')}>
        {errorText(error)} {t('partial')}
      </Note>
    );
  }
  if (!complete || !outcome) {
    return (
      <Note tone="warn" title={t('stopped')}>
        {t('partial')}
      </Note>
    );
  }
  const parts = [
    t('applied', { count: outcome.applied }),
    outcome.skipped > 0 && t('skipped', { count: outcome.skipped }),
    outcome.failed > 0 && t('failed', { count: outcome.failed }),
  ].filter(Boolean);
  return <Note tone={parts.length === 1 ? 'ok' : 'warn'} title={parts.join(' · ')} />;
}
