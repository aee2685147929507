import { Button, Text } from '@mantine/core';
import { navigate } from '../../app/navigation.ts';
import { formatDuration } from '../../ui/format.ts';
import { SideName } from '../../ui/marks.tsx';
import { Note } from '../../ui/states.tsx';
import { translated } from '../../ui/translated.ts';
import { editMapping } from '../mappings/edit-mapping.ts';
import { useMappings } from '../mappings/store.ts';
import { EngineMark } from '../sync/marks.tsx';
import { useEngine } from '../sync/store.ts';
import { t as syncText } from '../sync/text.ts';
import { AllMappings } from './AllMappings.tsx';
import { LastResult } from './LastResult.tsx';
import classes from './overview.module.css';
import { Link, Section } from './parts.tsx';
import { t } from './text.ts';

const ARROWS = { redis: '→', sql: '←', none: '↔' };

const LAG_WORTH_TELLING_MS = 1000;

function Engine({ mapping }: { mapping: string }) {
  const engine = useEngine(mapping);
  const facts = engine && [
    engine.lagMs >= LAG_WORTH_TELLING_MS && t('mappings.lag', { time: formatDuration(engine.lagMs) }),
    engine.parked > 0 && t('mappings.parked', { count: engine.parked }),
    syncText(`short.${engine.feed}`),
  ];
  return (
    <Link title={translated(engine?.reason)} onClick={() => navigate('sync', { mapping })}>
      {engine && <EngineMark engine={engine} />}
      <Text span c="dimmed">
        {facts ? ` · ${facts.filter(Boolean).join(' · ')}` : t('mappings.noEngine')}
      </Text>
    </Link>
  );
}

export function Mappings() {
  const mappings = Object.entries(useMappings());
  if (mappings.length === 0) {
    return (
      <Note action={<Button onClick={() => editMapping({})}>{t('mappings.add')}</Button>}>{t('mappings.none')}</Note>
    );
  }
  return (
    <Section title={t('mappings.title')} actions={<AllMappings names={mappings.map(([name]) => name)} />}>
      <table className={classes.table}>
        <thead>
          <tr>
            <th style={{ width: '20%' }}>{t('mappings.columns.name')}</th>
            <th>{t('mappings.columns.records')}</th>
            <th style={{ width: '25%' }}>{t('mappings.columns.result')}</th>
            <th style={{ width: '19%' }}>{t('mappings.columns.engine')}</th>
          </tr>
        </thead>
        <tbody>
          {mappings.map(([mapping, { key, member, table, truth }]) => (
            <tr key={mapping}>
              <td>
                <Link onClick={() => navigate('compare', { mapping })}>
                  <Text span fw={550}>
                    {mapping}
                  </Text>
                </Link>
              </td>
              <td className="mono">
                <SideName side="redis">{member ? `${key} › ${member}` : key}</SideName> {ARROWS[truth ?? 'none']}{' '}
                <SideName side="sql">{table}</SideName>
              </td>
              <td>
                <LastResult mapping={mapping} />
              </td>
              <td>
                <Engine mapping={mapping} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </Section>
  );
}
