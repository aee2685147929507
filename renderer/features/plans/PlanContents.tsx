import { Tabs } from '@mantine/core';
import { Check } from 'lucide-react';
import { useState } from 'react';
import type { ChangeView, PlanSummary } from '../../../shared/changes.ts';
import { api } from '../../api/client.ts';
import { formatNumber } from '../../ui/format.ts';
import { type RowSource, usePagedRows } from '../../ui/paged-rows.ts';
import { EmptyState } from '../../ui/states.tsx';
import type { Wording } from './acts.ts';
import { ChangeList } from './ChangeList.tsx';
import { ProblemList } from './ProblemList.tsx';
import { t } from './text.ts';

interface Props {
  plan: string;
  changes: RowSource<ChangeView>;
  targets: PlanSummary['targets'];
  /** Whether it has been applied, which can add to the records left alone. */
  ended: boolean;
  wording?: Wording;
}

export function PlanContents({ plan, changes, targets, ended, wording }: Props) {
  const problems = usePagedRows((page, signal) => api.plans.problems({ plan, page }, { signal }), [plan], ended);
  const [picked, setPicked] = useState<string | null>(null);
  const onlyProblems = problems.total > 0 && changes.total === 0 && !changes.loading;
  const tab = picked ?? (onlyProblems ? 'problems' : 'changes');
  const empty = (
    <EmptyState icon={Check} title={t('nothing')}>
      {t(problems.total > 0 ? 'nothingLeft' : 'nothingAdvice')}
    </EmptyState>
  );
  return (
    <Tabs className="fill" value={tab} onChange={setPicked} keepMounted={false}>
      <Tabs.List px="xs">
        <Tabs.Tab value="changes">
          {t('changes')} <b>{formatNumber(changes.total)}</b>
        </Tabs.Tab>
        {problems.total > 0 && (
          <Tabs.Tab value="problems">
            {t('leftAlone')} <b>{formatNumber(problems.total)}</b>
          </Tabs.Tab>
        )}
      </Tabs.List>
      <Tabs.Panel value={tab} className="fill" bg="var(--kr-bg)">
        {tab === 'changes' ? (
          <ChangeList changes={changes} targets={targets} wording={wording} empty={empty} />
        ) : (
          <ProblemList problems={problems} />
        )}
      </Tabs.Panel>
    </Tabs>
  );
}
