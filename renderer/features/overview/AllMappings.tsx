import { Button } from '@mantine/core';
import { comparedCount } from '../../../shared/findings.ts';
import { api } from '../../api/client.ts';
import { useAction } from '../../ui/calls.ts';
import { reader } from '../../ui/language.ts';
import { saveFile } from '../../ui/save-file.ts';
import { reconcileEach } from '../compare/repairs.ts';
import { repairableCount, startComparison, useComparisons } from '../compare/store.ts';
import { t } from './text.ts';

/** What can be done to every mapping at once. */
export function AllMappings({ names }: { names: string[] }) {
  const { states } = useComparisons();
  const compared = names.flatMap((name) => {
    const state = states?.get(name);
    return state && (state.phase === 'done' || comparedCount(state) > 0) ? [{ name, state }] : [];
  });
  const drifting = compared.filter(({ state }) => repairableCount(state) > 0).map(({ name }) => name);
  const reporting = useAction(async (signal) => {
    const isWhole = names.every((name) => states?.get(name)?.phase === 'done');
    const report = await api.compare.report({ mappings: compared.map(({ name }) => name), reader }, { signal });
    await saveFile(`drift${isWhole ? '' : '-partial'}.html`, report);
  });
  return (
    <>
      {compared.length > 0 && (
        <Button loading={reporting.pending} onClick={() => reporting.run()}>
          {t('mappings.report')}
        </Button>
      )}
      {drifting.length > 0 && (
        <Button onClick={() => reconcileEach(drifting)}>{t('mappings.reconcile', { count: drifting.length })}</Button>
      )}
      <Button variant="filled" onClick={() => names.map(startComparison)}>
        {t('mappings.compareAll')}
      </Button>
    </>
  );
}
