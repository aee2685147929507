import { Button, Stack } from '@mantine/core';
import type { CompareState } from '../../../shared/api/compare.ts';
import { comparedCount } from '../../../shared/findings.ts';
import { useAction } from '../../ui/calls.ts';
import { formatDuration } from '../../ui/format.ts';
import { Note } from '../../ui/states.tsx';
import { translated } from '../../ui/translated.ts';
import { editMapping } from '../mappings/edit-mapping.ts';
import { changeMapping } from '../mappings/store.ts';
import { notComparedText } from './not-compared.ts';
import { t } from './text.ts';

const NAMED_PATHS = 12;

/** What a reader must know before trusting the list. */
export function Notices({ mapping, state }: { mapping: string; state: CompareState }) {
  const zoning = useAction((_, timezone: string) => changeMapping(mapping, { timezone }));
  const count = comparedCount(state);
  const partial = t('state.partial', { count });
  const notices = [
    state.phase === 'failed' && (
      <Note key="failed" tone="danger" title={t('state.failed')}>
        {translated(state.error)} {count > 0 && partial}
      </Note>
    ),
    state.phase === 'cancelled' && (
      <Note key="cancelled" tone="warn" title={t('state.cancelled')}>
        {partial}
      </Note>
    ),
    state.phase !== 'running' && state.notCompared.length > 0 && (
      <Note key="notCompared" action={<Button onClick={() => editMapping({ name: mapping })}>{t('edit')}</Button>}>
        <span title={notComparedText(state.notCompared)}>{notComparedText(state.notCompared, NAMED_PATHS)}</span>
      </Note>
    ),
    ...state.notes.map((note) => <Note key={note}>{translated(note)}</Note>),
    ...(state.phase === 'running' ? [] : state.patterns.timeShifts).map(({ column, offsetMinutes, timezone }) => (
      <Note
        key={column}
        tone="warn"
        action={
          <Button loading={zoning.pending} onClick={() => zoning.run(timezone)}>
            {t('patterns.useZone', { timezone })}
          </Button>
        }
      >
        {t('patterns.shift', { column, timezone, offset: formatDuration(Math.abs(offsetMinutes) * 60_000) })}
      </Note>
    )),
  ].filter(Boolean);
  return notices.length > 0 && <Stack gap={6}>{notices}</Stack>;
}
