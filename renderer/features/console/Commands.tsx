import { SquareTerminal } from 'lucide-react';
import { EmptyState } from '../../ui/states.tsx';
import { Prompt } from './Prompt.tsx';
import { useConsole } from './store.tsx';
import { Transcript } from './Transcript.tsx';
import { t } from './text.ts';

export function Commands() {
  const runs = useConsole((state) => state.commands);
  const empty = (
    <EmptyState icon={SquareTerminal} title={t('empty')}>
      {t('emptyAdvice')}
    </EmptyState>
  );
  return (
    <>
      <Transcript runs={runs} empty={empty} />
      <Prompt />
    </>
  );
}
