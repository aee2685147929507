import { Box, Button, Group, Loader, SimpleGrid, Stack, Text } from '@mantine/core';
import { isAllEqual, type FirstComparisonState as State } from '../../../shared/api/first-comparison.ts';
import { keysIn } from '../../../shared/api/overview.ts';
import { comparedCount, driftCount } from '../../../shared/findings.ts';
import type { Depth } from '../../../shared/suggestions.ts';
import { api } from '../../api/client.ts';
import { navigate } from '../../app/navigation.ts';
import { useAction, useStream } from '../../ui/calls.ts';
import { formatList, formatNumber, formatPercent, formatTime } from '../../ui/format.ts';
import { type Tone, toneColour } from '../../ui/marks.tsx';
import { ErrorNote, Note } from '../../ui/states.tsx';
import { translated } from '../../ui/translated.ts';
import { settleMsOf } from '../compare/store.ts';
import { t as compareText } from '../compare/text.ts';
import { editMapping } from '../mappings/edit-mapping.ts';
import { loadSuggestions, showSuggestions } from '../suggest/store.ts';
import { t as suggestText } from '../suggest/text.ts';
import { FamilyList } from './Coverage.tsx';
import { LastResult, Sides } from './Mappings.tsx';
import { ScreenLink, Section, Table } from './parts.tsx';
import { StaleKeys } from './StaleKeys.tsx';
import { t } from './text.ts';

const NAMED_FAMILIES = 4;

const isRunning = ({ phase }: State) => phase === 'searching' || phase === 'comparing';

function Figure({ name, value, tone, detail }: { name: string; value: string; tone?: Tone; detail?: string }) {
  return (
    <div className="card">
      <dt>{name}</dt>
      <dd>
        <Box component="b" className="figures" mr={4} fz={22} fw={600} c={toneColour(tone ?? 'text')}>
          {value}
        </Box>{' '}
        {detail}
      </dd>
    </div>
  );
}

function Figures({ state }: { state: State }) {
  const { keys, checked, counts } = state;
  const stale = driftCount(counts) - counts.unreadable;
  const others = [
    counts.unreadable > 0 && t('first.unreadable', { count: counts.unreadable }),
    counts.unsettled > 0 && t('mappings.unsettled', { count: counts.unsettled }),
  ];
  // Rounded down, so that only all of the keys are 100%.
  const share = keys ? formatPercent(Math.floor((1000 * Math.min(checked, keys)) / keys) / 1000) : '–';
  return (
    <SimpleGrid component="dl" cols={3} spacing={10} c="dimmed">
      <Figure name={t('first.keys')} value={keys === undefined ? '–' : formatNumber(keys)} />
      <Figure name={t('first.checked')} value={share} detail={t('keys', { count: checked })} />
      <Figure
        name={t('first.stale')}
        value={comparedCount(state) > 0 ? formatNumber(stale) : '–'}
        tone={stale > 0 ? 'warn' : isAllEqual(state) ? 'ok' : 'text'}
        detail={others.filter(Boolean).join(' · ')}
      />
    </SimpleGrid>
  );
}

function Verdict({ state }: { state: State }) {
  const { phase, keys, error, counts, mappings } = state;
  if (isRunning(state)) {
    return (
      <Group gap="xs" role="status">
        <Loader size={14} />
        <Text c="dimmed">{phase === 'searching' ? suggestText('searching') : t('first.comparing')}</Text>
      </Group>
    );
  }
  if (phase === 'offered') return <Note>{t('first.offered')}</Note>;
  if (phase === 'cancelled') return <Note tone="warn">{t('first.cancelled')}</Note>;
  const failure = error ?? mappings.find((mapping) => mapping.state?.error)?.state?.error;
  if (failure) {
    return (
      <Note tone="danger" title={t('first.failed')}>
        {translated(failure)}
      </Note>
    );
  }
  if (comparedCount(state) === 0) {
    const add = <Button onClick={() => editMapping({})}>{t('mappings.add')}</Button>;
    return <Note action={add}>{t(keys === 0 ? 'first.noKeys' : 'first.nothing')}</Note>;
  }
  if (isAllEqual(state)) return <Note tone="ok">{t('first.allEqual')}</Note>;
  return driftCount(counts) === 0 && <Note>{t('first.noneStale')}</Note>;
}

/** Names the largest families of keys that no suggestion covers. */
function Unchecked({ state: { coverage, cutShort }, onSearch }: { state: State; onSearch(): void }) {
  const families = coverage?.complete ? coverage.families.filter(({ suggestion }) => !suggestion) : [];
  if (families.length === 0) return null;
  const patterns = families.slice(0, NAMED_FAMILIES).map(({ pattern }) => pattern);
  const more = families.length - patterns.length;
  const named = formatList(more > 0 ? [...patterns, compareText('patterns.more', { count: more })] : patterns);
  return (
    <Note action={cutShort && <Button onClick={onSearch}>{suggestText('thorough')}</Button>}>
      {t('first.unchecked', { count: keysIn(families), families: named })} {cutShort && suggestText('partial')}
    </Note>
  );
}

function Suggested({ mappings }: Pick<State, 'mappings'>) {
  return (
    <Table headings={[[t('first.suggested'), '20%'], [t('mappings.columns.records')], [t('first.result'), '44%']]}>
      {mappings.map(({ name, settings, state }) => (
        <tr key={name}>
          <td>
            <ScreenLink title={t('first.evidence')} onClick={() => showSuggestions(true)}>
              <Text span fw={550}>
                {name}
              </Text>
            </ScreenLink>
          </td>
          <Sides settings={settings} />
          <td>
            <LastResult state={state} />
          </td>
        </tr>
      ))}
    </Table>
  );
}

/** Saves the mappings, and goes to the drift if there is any, since that is where it is repaired. */
async function keep({ mappings }: State): Promise<void> {
  await api.firstComparison.keep();
  const drifting = mappings.find(({ state }) => state && driftCount(state.counts) > 0);
  if (drifting) navigate('compare', { mapping: drifting.name });
}

/** What Overview shows until there is a mapping: how the suggested ones compare. */
export function FirstComparison() {
  const { data: state, error, reload } = useStream((signal) => api.firstComparison.state(undefined, { signal }), []);
  const keeping = useAction((_, shown: State) => keep(shown));
  const cancelling = useAction(() => api.firstComparison.cancel());
  const restarting = useAction(async (_, depth: Depth) => {
    await api.firstComparison.restart({ depth, settleMs: settleMsOf() });
    void loadSuggestions();
  });
  if (error || !state) return <ErrorNote error={error} onRetry={reload} />;

  const { phase, startedAt, counts, mappings, coverage } = state;
  const actions = (
    <>
      <Button onClick={() => (isRunning(state) ? cancelling.run() : restarting.run('quick'))}>
        {t(isRunning(state) ? 'cancel' : phase === 'offered' ? 'first.start' : 'first.again')}
      </Button>
      {mappings.length > 0 && (
        <Button variant="filled" loading={keeping.pending} onClick={() => keeping.run(state)}>
          {t('first.keep', { count: mappings.length })}
        </Button>
      )}
    </>
  );
  return (
    <>
      <Section title={t('first.title')} detail={t('first.detail', { time: formatTime(startedAt) })} actions={actions}>
        <Stack gap="xs">
          <Figures state={state} />
          <Verdict state={state} />
          <Unchecked state={state} onSearch={() => restarting.run('thorough')} />
          {driftCount(counts) > 0 && <StaleKeys key={startedAt} state={state} />}
          {mappings.length > 0 && <Suggested mappings={mappings} />}
        </Stack>
      </Section>
      {coverage?.complete && coverage.families.length > 0 && (
        <Section title={t('coverage.title')}>
          <FamilyList families={coverage.families} />
        </Section>
      )}
    </>
  );
}
