import { GitCompareArrows, Wrench } from 'lucide-react';
import { useEffect } from 'react';
import type { Command, Feature } from '../../app/features.ts';
import { navigate } from '../../app/navigation.ts';
import { mappingNames } from '../mappings/store.ts';
import { CompareScreen } from './CompareScreen.tsx';
import { CompareStatus } from './CompareStatus.tsx';
import { reconcile } from './repairs.ts';
import { followComparisons, startComparison } from './store.ts';
import { t } from './text.ts';

function FollowComparisons() {
  useEffect(followComparisons, []);
  return null;
}

function commands(): Command[] {
  const names = mappingNames();
  const each = names.flatMap((name): Command[] => [
    {
      id: `compare ${name}`,
      label: t('named', { name }),
      icon: GitCompareArrows,
      run() {
        void startComparison(name);
        navigate('compare', { mapping: name });
      },
    },
    { id: `reconcile ${name}`, label: t('reconcileNamed', { name }), icon: Wrench, run: () => reconcile(name) },
  ]);
  const all = { id: 'compare-all', label: t('all'), icon: GitCompareArrows, run: () => names.map(startComparison) };
  return names.length > 1 ? [all, ...each] : each;
}

export const feature: Feature = {
  screen: { id: 'compare', component: CompareScreen },
  commands,
  slots: { statusBar: CompareStatus, inWorkspace: FollowComparisons },
};
