import { Button, Progress, Text } from '@mantine/core';
import type { PrefixUsage, Survey } from '../../../shared/api/overview.ts';
import { showBytes, textOf } from '../../../shared/bytes.ts';
import { api } from '../../api/client.ts';
import { navigate } from '../../app/navigation.ts';
import { formatList, formatNumber, formatSize, formatTime } from '../../ui/format.ts';
import { notifyError } from '../../ui/notify.ts';
import { Note } from '../../ui/states.tsx';
import { translated } from '../../ui/translated.ts';
import { Placeholder, Value } from '../../ui/Value.tsx';
import { ScreenLink, Section, Table } from './parts.tsx';
import { t } from './text.ts';

function extent({ phase, seen, total, startedAt }: Survey): string {
  const time = formatTime(startedAt);
  if (phase === 'running') return t('survey.running', { seen });
  if (phase === 'done') return t('survey.done', { count: seen, time });
  return total === undefined ? t('survey.partial', { seen, time }) : t('survey.partialOf', { seen, total, time });
}

function Prefix({ prefix }: Pick<PrefixUsage, 'prefix'>) {
  if (!prefix) return <Placeholder>{t(prefix === undefined ? 'survey.others' : 'survey.noPrefix')}</Placeholder>;
  const search = textOf(prefix);
  const shown = <Value value={showBytes(prefix)} wrap limit={120} />;
  return search ? <ScreenLink onClick={() => navigate('keys', { search })}>{shown}</ScreenLink> : shown;
}

const start = (all: boolean) => api.overview.startSurvey({ all }).catch(notifyError);

export function Prefixes({ survey }: { survey: Survey }) {
  const { phase, error, prefixes, forbidden } = survey;
  const largest = Math.max(1, ...prefixes.map(({ bytes }) => bytes));
  const sized = !forbidden.includes('MEMORY USAGE');
  const actions =
    phase === 'running' ? (
      <Button onClick={() => api.overview.cancelSurvey().catch(notifyError)}>{t('cancel')}</Button>
    ) : (
      <>
        <Button onClick={() => start(false)}>{t('survey.again')}</Button>
        {phase !== 'done' && <Button onClick={() => start(true)}>{t('survey.all')}</Button>}
      </>
    );
  return (
    <Section title={t('survey.title')} actions={actions}>
      <Text c="dimmed" className="figures">
        {phase === 'done' && prefixes.length === 0 ? t('survey.empty') : extent(survey)}
      </Text>
      {error && (
        <Note tone="danger" my="xs">
          {translated(error)}
        </Note>
      )}
      {forbidden.length > 0 && (
        <Note tone="warn" my="xs">
          {t('survey.forbidden', { commands: formatList(forbidden) })}
        </Note>
      )}
      {prefixes.length > 0 && (
        <Table
          headings={[
            [t('survey.columns.prefix')],
            [t('survey.columns.keys'), 84, 'figure'],
            [t('survey.columns.withoutTtl'), 84, 'figure'],
            [t('survey.columns.memory'), 84, 'figure'],
            ['', '20%'],
          ]}
        >
          {prefixes.map(({ prefix, keys, bytes, withoutTtl }) => (
            <tr key={prefix ?? '\u0100'}>
              <td>
                <Prefix prefix={prefix} />
              </td>
              <td data-figure>{formatNumber(keys)}</td>
              <td data-figure>{forbidden.includes('PTTL') ? '–' : formatNumber(withoutTtl)}</td>
              <td data-figure>{sized ? formatSize(bytes) : '–'}</td>
              <td>
                <Progress
                  aria-hidden
                  size={6}
                  bg="transparent"
                  color="var(--kr-redis)"
                  value={(100 * bytes) / largest}
                />
              </td>
            </tr>
          ))}
        </Table>
      )}
    </Section>
  );
}
