import { useBackend } from '../api/client.ts';
import { Note } from '../ui/states.tsx';
import { t } from './text.ts';

export function BackendNote() {
  if (useBackend().status !== 'lost') return null;
  return (
    <Note tone="danger" m="xs" title={t('lost')}>
      {t('lostAdvice')}
    </Note>
  );
}
