import { Button, Text } from '@mantine/core';
import { Check, CircleAlert, CircleDashed, EqualNot, Hourglass, type LucideIcon } from 'lucide-react';
import type { CompareState } from '../../../shared/api/compare.ts';
import { comparedCount, driftCount } from '../../../shared/findings.ts';
import type { MappingSettings } from '../../../shared/settings/mapping.ts';
import { api } from '../../api/client.ts';
import { navigate } from '../../app/navigation.ts';
import { useAction } from '../../ui/calls.ts';
import { formatDuration, formatPercent, formatTime } from '../../ui/format.ts';
import { reader } from '../../ui/language.ts';
import { Mark, SideName, type Tone } from '../../ui/marks.tsx';
import { saveFile } from '../../ui/save-file.ts';
import { translated } from '../../ui/translated.ts';
import { notComparedText } from '../compare/not-compared.ts';
import { reconcileEach } from '../compare/repairs.ts';
import { repairableCount, startAllComparisons, useComparisons } from '../compare/store.ts';
import { useMappings } from '../mappings/store.ts';
import { EngineMark } from '../sync/marks.tsx';
import { useEngine } from '../sync/store.ts';
import { t as syncText } from '../sync/text.ts';
import { ScreenLink, Section, Table } from './parts.tsx';
import { t } from './text.ts';

const NAMED_PATHS = 3;

/** Only a whole comparison that checked everything and found nothing is green. */
function markOf(state: CompareState | undefined): [LucideIcon, Tone, string] {
  if (!state) return [CircleDashed, 'dim', t('mappings.never')];
  const { phase, counts, progress } = state;
  const drift = driftCount(counts);
  if (phase === 'running') return [Hourglass, 'dim', t('mappings.running', { progress: formatPercent(progress) })];
  if (phase === 'failed') return [CircleAlert, 'danger', t('mappings.failed')];
  if (phase === 'cancelled') return [CircleDashed, drift > 0 ? 'warn' : 'dim', t('mappings.cancelled')];
  if (drift > 0) return [EqualNot, 'warn', t('mappings.drift', { count: drift })];
  if (counts.unsettled > 0) return [Hourglass, 'dim', t('mappings.unsettled', { count: counts.unsettled })];
  if (counts.equal === 0) return [CircleDashed, 'dim', t('mappings.empty')];
  return [Check, state.notCompared.length > 0 ? 'dim' : 'ok', t('mappings.equal', { count: counts.equal })];
}

export function LastResult({ state }: { state?: CompareState }) {
  const [icon, tone, text] = markOf(state);
  return (
    <span title={translated(state?.error)}>
      <Mark icon={icon} tone={tone}>
        {text}
      </Mark>{' '}
      {state?.endedAt && (
        <span style={{ color: 'var(--kr-dim)', whiteSpace: 'nowrap' }}>· {formatTime(state.endedAt)}</span>
      )}
      {state && state.notCompared.length > 0 && (
        <Text span display="block" c="dimmed" fz="xs" title={notComparedText(state.notCompared)}>
          {notComparedText(state.notCompared, NAMED_PATHS)}
        </Text>
      )}
    </span>
  );
}

/** What can be done to every mapping at once. */
function AllMappings({ names }: { names: string[] }) {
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
      <Button variant="filled" onClick={startAllComparisons}>
        {t('mappings.compareAll')}
      </Button>
    </>
  );
}

const ARROWS = { redis: '→', sql: '←', none: '↔' };

export function Sides({ settings: { key, member, table, truth } }: { settings: MappingSettings }) {
  return (
    <td className="mono">
      <SideName side="redis">{member ? `${key} › ${member}` : key}</SideName> {ARROWS[truth ?? 'none']}{' '}
      <SideName side="sql">{table}</SideName>
    </td>
  );
}

const LAG_WORTH_TELLING_MS = 1000;

function Engine({ mapping }: { mapping: string }) {
  const engine = useEngine(mapping);
  const facts = engine && [
    engine.lagMs >= LAG_WORTH_TELLING_MS && t('mappings.lag', { time: formatDuration(engine.lagMs) }),
    engine.parked > 0 && t('mappings.parked', { count: engine.parked }),
    syncText(`short.${engine.feed}`),
  ];
  return (
    <ScreenLink title={translated(engine?.reason)} onClick={() => navigate('sync', { mapping })}>
      {engine && <EngineMark engine={engine} />}
      <Text span c="dimmed">
        {facts ? ` · ${facts.filter(Boolean).join(' · ')}` : t('mappings.noEngine')}
      </Text>
    </ScreenLink>
  );
}

export function Mappings() {
  const mappings = Object.entries(useMappings());
  const { states } = useComparisons();
  return (
    <Section title={t('mappings.title')} actions={<AllMappings names={mappings.map(([name]) => name)} />}>
      <Table
        headings={[
          [t('mappings.columns.name'), '20%'],
          [t('mappings.columns.records')],
          [t('mappings.columns.result'), '25%'],
          [t('mappings.columns.engine'), '19%'],
        ]}
      >
        {mappings.map(([mapping, settings]) => (
          <tr key={mapping}>
            <td>
              <ScreenLink onClick={() => navigate('compare', { mapping })}>
                <Text span fw={550}>
                  {mapping}
                </Text>
              </ScreenLink>
            </td>
            <Sides settings={settings} />
            <td>
              <LastResult state={states?.get(mapping)} />
            </td>
            <td>
              <Engine mapping={mapping} />
            </td>
          </tr>
        ))}
      </Table>
    </Section>
  );
}
