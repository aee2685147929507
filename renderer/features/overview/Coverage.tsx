import { Button, Text } from '@mantine/core';
import { CircleAlert, CircleDashed, GitCompareArrows, Lightbulb } from 'lucide-react';
import { useRef, useState } from 'react';
import { type Coverage as Found, type KeyFamily, keysIn } from '../../../shared/api/overview.ts';
import { api } from '../../api/client.ts';
import { navigate } from '../../app/navigation.ts';
import { useStream } from '../../ui/calls.ts';
import { formatNumber, formatTime } from '../../ui/format.ts';
import { Mark } from '../../ui/marks.tsx';
import { ErrorNote } from '../../ui/states.tsx';
import { translated } from '../../ui/translated.ts';
import { Value } from '../../ui/Value.tsx';
import { editMapping } from '../mappings/edit-mapping.ts';
import { useMappings } from '../mappings/store.ts';
import { accept, loadSuggestions, useSuggestions } from '../suggest/store.ts';
import classes from './overview.module.css';
import { ScreenLink, Section, Table } from './parts.tsx';
import { t } from './text.ts';

const LISTED_AT_FIRST = 8;

const KINDS = ['mapped', 'suggested', 'unmapped'] as const;

const kindOf = ({ mapping, suggestion }: KeyFamily): (typeof KINDS)[number] =>
  mapping !== undefined ? 'mapped' : suggestion ? 'suggested' : 'unmapped';

const idOf = ({ pattern, mapping, suggestion }: KeyFamily) => JSON.stringify([pattern, mapping, suggestion?.name]);

function summaryOf(found: Found | undefined, scanning: boolean): string {
  const families = found?.families ?? [];
  const values = {
    count: keysIn(families),
    checked: keysIn(families.filter((family) => kindOf(family) === 'mapped')),
    time: found ? formatTime(found.startedAt) : '',
  };
  if (found?.complete) return families.length > 0 ? t('coverage.done', values) : t('survey.empty');
  return scanning ? t('survey.running', { seen: values.count }) : t('coverage.partial', values);
}

/** A segment for each family, the checked ones first. The table below says the same in words. */
function Bar({ families }: { families: KeyFamily[] }) {
  const segments = KINDS.flatMap((kind) => families.filter((family) => kindOf(family) === kind));
  return (
    <div className={classes.bar} aria-hidden>
      {segments.map((family) => (
        <div
          key={idOf(family)}
          data-kind={kindOf(family)}
          title={`${family.pattern} · ${t('keys', { count: family.keys })}`}
          style={{ flexGrow: family.keys }}
        />
      ))}
    </div>
  );
}

function CheckedBy({ family: { mapping, suggestion, brokenMapping, reason } }: { family: KeyFamily }) {
  if (mapping !== undefined) {
    return (
      <ScreenLink onClick={() => navigate('compare', { mapping })}>
        <Mark icon={GitCompareArrows} tone="accent">
          {mapping}
        </Mark>
      </ScreenLink>
    );
  }
  const isBroken = brokenMapping !== undefined;
  const Icon = isBroken ? CircleAlert : suggestion ? Lightbulb : CircleDashed;
  return (
    <span className={classes.reason}>
      <Icon size={13} color={isBroken ? 'var(--kr-danger)' : suggestion && 'var(--kr-warn)'} />
      {translated(reason) ?? t('coverage.none')}
    </span>
  );
}

function MapIt({ family: { pattern, suggestion, brokenMapping, draft } }: { family: KeyFamily }) {
  const adding = useSuggestions((state) => state.adding);
  const button = (act: 'edit' | 'accept' | 'map', onClick: () => unknown) => (
    <Button size="compact-xs" disabled={adding} aria-label={`${t(`coverage.${act}`)} ${pattern}`} onClick={onClick}>
      {t(`coverage.${act}`)}
    </Button>
  );
  if (brokenMapping !== undefined) return button('edit', () => editMapping({ name: brokenMapping }));
  if (suggestion) return button('accept', () => accept([suggestion]));
  return draft && button('map', () => editMapping({ settings: draft }));
}

export function FamilyList({ families }: { families: KeyFamily[] }) {
  const [showsAll, setShowsAll] = useState(false);
  return (
    <>
      <Bar families={families} />
      <Table
        headings={[
          [t('coverage.columns.family'), '34%'],
          [t('survey.columns.keys'), 96, 'figure'],
          [t('coverage.columns.checkedBy')],
          ['', 124],
        ]}
      >
        {(showsAll ? families : families.slice(0, LISTED_AT_FIRST)).map((family) => (
          <tr key={idOf(family)}>
            <td>
              <ScreenLink title={t('coverage.example')} onClick={() => navigate('keys', { key: family.example })}>
                <Value value={family.pattern} wrap limit={120} />
              </ScreenLink>
            </td>
            <td data-figure>{formatNumber(family.keys)}</td>
            <td>
              <CheckedBy family={family} />
            </td>
            <td data-figure>
              <MapIt family={family} />
            </td>
          </tr>
        ))}
      </Table>
      {families.length > LISTED_AT_FIRST && (
        <Button mt="xs" onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? t('coverage.fewer') : t('coverage.all', { count: families.length })}
        </Button>
      )}
    </>
  );
}

/** How much of Redis the mappings check. The scan runs only while this is shown. */
export function Coverage() {
  const mappings = useMappings();
  const [scan, setScan] = useState({ again: false, cancelled: false });
  async function open(signal: AbortSignal) {
    if (scan.again) await loadSuggestions('quick');
    return api.overview.coverage({ again: scan.again }, { signal });
  }
  const { data, error, loading } = useStream(scan.cancelled ? null : open, [mappings, scan]);
  const last = useRef(data);
  if (!scan.cancelled) last.current = data;
  const found = last.current;

  const action = (
    <Button onClick={() => setScan({ again: !loading, cancelled: loading })}>
      {t(loading ? 'cancel' : 'coverage.again')}
    </Button>
  );
  return (
    <Section title={t('coverage.title')} actions={action}>
      <Text c="dimmed" className="figures">
        {summaryOf(found, loading)}
      </Text>
      <ErrorNote my="xs" error={error} />
      {found && found.families.length > 0 && <FamilyList families={found.families} />}
    </Section>
  );
}
