import { Group, NativeSelect, Progress, SegmentedControl, Stack, Text } from '@mantine/core';
import { FlaskConical } from 'lucide-react';
import { useState } from 'react';
import type { LabRequest } from '../../../shared/api/activity.ts';
import { LAB_SCENARIOS, LAB_STRATEGIES, type LabResult } from '../../../shared/profile.ts';
import { api } from '../../api/client.ts';
import { RunButton } from '../../ui/buttons.tsx';
import { useAction } from '../../ui/calls.ts';
import { formatNumber } from '../../ui/format.ts';
import { toneColour } from '../../ui/marks.tsx';
import { EmptyState, ErrorNote, Hint } from '../../ui/states.tsx';
import { useDemo } from '../demo/store.ts';
import classes from './activity.module.css';
import { t } from './profile-text.ts';

const CHOICES = { workers: [1, 2, 4, 8, 16, 32], operations: [200, 1000, 5000] };

const MEASURES = [
  { name: 'wrong', tone: 'danger', of: ({ wrong }: LabResult) => wrong },
  { name: 'trips', tone: 'warn', of: ({ roundTrips, operations }: LabResult) => roundTrips / operations },
  { name: 'speed', tone: 'accent', of: ({ operations, ms }: LabResult) => Math.round((operations * 1000) / ms) },
] as const;

function Results({ scenario, results }: { scenario: LabRequest['scenario']; results: LabResult[] }) {
  return (
    <table className={classes.results} aria-label={t('lab.results')}>
      <thead>
        <tr>
          <th>{t('lab.strategy')}</th>
          {MEASURES.map(({ name }) => (
            <th key={name}>{t(`lab.${name}`)}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {LAB_STRATEGIES.map((strategy) => {
          const result = results.find((measured) => measured.strategy === strategy);
          return (
            <tr key={strategy}>
              <th scope="row">
                <Text fw={550}>{t(`lab.strategies.${strategy}`)}</Text>
                <Hint>{t(`lab.how.${scenario}.${strategy}`)}</Hint>
              </th>
              {MEASURES.map(({ name, tone, of }) => (
                <td key={name} className="figures">
                  {result ? formatNumber(of(result)) : '–'}
                  <Progress
                    aria-hidden
                    mt={3}
                    bg="var(--kr-hover)"
                    color={toneColour(tone)}
                    value={result ? (100 * of(result)) / Math.max(1, ...results.map(of)) : 0}
                  />
                </td>
              ))}
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}

export function RaceLab() {
  const isDemo = useDemo(({ phase }) => phase === 'open');
  const [request, setRequest] = useState<LabRequest>({ scenario: 'pop', workers: 8, operations: 1000 });
  const [results, setResults] = useState<LabResult[]>([]);
  const race = useAction(
    async (signal) => {
      setResults([]);
      for await (const result of await api.activity.raceLab(request, { signal }))
        setResults((earlier) => [...earlier, result]);
    },
    { inline: true },
  );
  const change = (changed: Partial<LabRequest>) => {
    race.cancel();
    setResults([]);
    setRequest({ ...request, ...changed });
  };
  if (!isDemo) return <EmptyState icon={FlaskConical} {...t.withAdvice('lab.demoOnly')} />;
  return (
    <div className="scroll">
      <Stack p="md" gap="sm" maw={980}>
        <Group gap="xs" align="flex-end">
          <SegmentedControl
            aria-label={t('lab.scenario')}
            data={t.options('lab.scenarios', LAB_SCENARIOS)}
            value={request.scenario}
            onChange={(scenario) => change({ scenario })}
          />
          {(['workers', 'operations'] as const).map((name) => (
            <NativeSelect
              key={name}
              w={90}
              label={t(`lab.${name}`)}
              data={CHOICES[name].map(String)}
              value={request[name]}
              onChange={(event) => change({ [name]: Number(event.currentTarget.value) })}
            />
          ))}
          <RunButton running={race.pending} miw={110} onClick={() => (race.pending ? race.cancel() : race.run())}>
            {t(race.pending ? 'cancel' : 'lab.run')}
          </RunButton>
        </Group>
        <Text c="dimmed">{t(`lab.about.${request.scenario}`)}</Text>
        <ErrorNote error={race.error} />
        <Results scenario={request.scenario} results={results} />
        {results.length > 0 && <Hint>{t('lab.measured')}</Hint>}
      </Stack>
    </div>
  );
}
