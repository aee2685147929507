import { useMantineColorScheme } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { Columns2, GitCompareArrows, KeyRound, Search, SunMoon } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { utf8 } from '../../../shared/bytes.ts';
import { type RecordView, refId } from '../../../shared/findings.ts';
import { api } from '../../api/client.ts';
import { type Command, features } from '../../app/features.ts';
import { navigate } from '../../app/navigation.ts';
import { listScreens } from '../../app/screens.ts';
import { useCall } from '../../ui/calls.ts';
import { inEnglish } from '../../ui/catalogue.ts';
import { RecordStatus } from '../compare/RecordStatus.tsx';
import { refOf } from '../compare/repairs.ts';
import { mappingNames, settingsOf } from '../mappings/store.ts';
import { t } from './text.ts';

export interface Entry extends Command {
  /** What kind of thing it is, shown on the right. */
  detail: ReactNode;
}

const inGroup = (group: 'screens' | 'mappings' | 'commands' | 'keys', commands: Command[]): Entry[] =>
  commands.map((command, place) => ({ ...command, id: `${group} ${place}`, detail: t(`groups.${group}`) }));

function useFixedEntries(): Entry[] {
  const { colorScheme, setColorScheme } = useMantineColorScheme();
  const schemes = (['light', 'dark', 'auto'] as const).filter((scheme) => scheme !== colorScheme);
  const list = () => [
    ...inGroup(
      'screens',
      listScreens().map(({ id, label, icon }) => ({ id, label, icon, run: () => navigate(id) })),
    ),
    ...inGroup(
      'mappings',
      mappingNames().map((mapping) => ({
        id: mapping,
        label: mapping,
        icon: GitCompareArrows,
        run: () => navigate('compare', { mapping }),
      })),
    ),
    ...inGroup('commands', [
      ...features.flatMap((feature) => feature.commands?.() ?? []),
      ...schemes.map((id) => ({ id, label: t(`scheme.${id}`), icon: SunMoon, run: () => setColorScheme(id) })),
    ]),
  ];
  // The manual, Redis and a Latin keyboard all speak English, so an entry's English words find it in any language.
  const [entries] = useState(() => {
    const english = inEnglish(list);
    return list().map((entry, place) => ({
      ...entry,
      keywords: [entry.keywords, english[place]?.label, english[place]?.keywords].join(' '),
    }));
  });
  return entries;
}

const recordEntry = (record: RecordView): Entry => ({
  id: `record ${record.mapping} ${refId(record)}`,
  label: record.memberLabel === undefined ? record.label : `${record.label} › ${record.memberLabel}`,
  icon: Columns2,
  detail: (
    <>
      {record.mapping} · <RecordStatus record={record} settings={settingsOf(record.mapping)} />
    </>
  ),
  run: () => navigate('compare', { mapping: record.mapping, ref: refOf(record) }),
});

const keyEntries = (text: string): Entry[] =>
  inGroup('keys', [
    { id: 'search', label: t('searchKeys', { text }), icon: Search, run: () => navigate('keys', { search: text }) },
    { id: 'open', label: t('openKey', { text }), icon: KeyRound, run: () => navigate('keys', { key: utf8(text) }) },
  ]);

/** What the typed text names: screens and commands with all its words, then records, then keys. */
export function useEntries(text: string): { entries: Entry[]; pending: boolean; error?: unknown } {
  const words = text.toLowerCase().split(/\s+/);
  const fixed = useFixedEntries().filter(({ label, keywords = '' }) =>
    words.every((word) => `${label} ${keywords}`.toLowerCase().includes(word)),
  );
  const [settled] = useDebouncedValue(text, 120);
  const wanted = text !== '' && mappingNames().length > 0;
  const found = useCall(wanted && settled === text ? (signal) => api.compare.lookUp({ text }, { signal }) : null, [
    text,
  ]);
  const records = (found.data ?? []).map(recordEntry);
  return {
    entries: [...fixed, ...records, ...(text ? keyEntries(text) : [])],
    pending: wanted && fixed.length === 0 && !found.data && !found.error,
    error: found.error,
  };
}
