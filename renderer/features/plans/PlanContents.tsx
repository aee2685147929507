import { Check } from 'lucide-react';
import { useState } from 'react';
import type { ChangeView, PlanSummary } from '../../../shared/changes.ts';
import { api } from '../../api/client.ts';
import { PaneTabs } from '../../ui/PaneTabs.tsx';
import { type RowSource, usePagedRows } from '../../ui/paged-rows.ts';
import { EmptyState } from '../../ui/states.tsx';
import { ChangeList } from './ChangeList.tsx';
import { ProblemList } from './ProblemList.tsx';
import { t } from './text.ts';

interface Props {
  plan: string;
  changes: RowSource<ChangeView>;
  targets: PlanSummary['targets'];
  /** Whether it has been applied, so that `changes` are those that were made, and more may be left alone. */
  ended: boolean;
}

export function PlanContents({ plan, changes, targets, ended }: Props) {
  const problems = usePagedRows((page, signal) => api.plans.problems({ plan, page }, { signal }), [plan], ended);
  const [picked, setPicked] = useState<string | null>(null);
  const onlyProblems = problems.total > 0 && changes.total === 0 && !changes.loading;
  const tab = picked ?? (onlyProblems ? 'problems' : 'changes');
  const empty = ended ? (
    <EmptyState title={t('noneMade')} />
  ) : (
    <EmptyState icon={Check} title={t('nothing')}>
      {t(problems.total > 0 ? 'nothingLeft' : 'nothingAdvice')}
    </EmptyState>
  );
  return (
    <PaneTabs
      value={tab}
      onChange={setPicked}
      tabs={[
        {
          id: 'changes',
          label: t(ended ? 'made' : 'changes'),
          count: changes.total,
          content: <ChangeList changes={changes} targets={targets} empty={empty} />,
        },
        problems.total > 0 && {
          id: 'problems',
          label: t('leftAlone'),
          count: problems.total,
          content: <ProblemList problems={problems} />,
        },
      ]}
    />
  );
}
