import { Button, Text } from '@mantine/core';
import { navigate } from '../../app/navigation.ts';
import { formatDuration } from '../../ui/format.ts';
import { SideName } from '../../ui/marks.tsx';
import { Note } from '../../ui/states.tsx';
import { translated } from '../../ui/translated.ts';
import { startComparison } from '../compare/store.ts';
import { editMapping } from '../mappings/edit-mapping.ts';
import { useMappings } from '../mappings/store.ts';
import { EngineMark } from '../sync/marks.tsx';
import { useEngine } from '../sync/store.ts';
import { LastResult } from './LastResult.tsx';
import classes from './overview.module.css';
import { Link, Section } from './parts.tsx';
import { t } from './text.ts';

const ARROWS = { redis: '→', sql: '←', none: '·' };

const LAG_WORTH_TELLING_MS = 1000;

function Engine({ mapping }: { mapping: string }) {
  const engine = useEngine(mapping);
  const facts = engine && [
    engine.lagMs >= LAG_WORTH_TELLING_MS && t('mappings.lag', { time: formatDuration(engine.lagMs) }),
    engine.parked > 0 && t('mappings.parked', { count: engine.parked }),
    engine.feed,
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
  const compareAll = (
    <Button variant="filled" onClick={() => mappings.map(([name]) => startComparison(name))}>
      {t('mappings.compareAll')}
    </Button>
  );
  return (
    <Section title={t('mappings.title')} actions={compareAll}>
      <table className={classes.table}>
        <thead>
          <tr>
            <th style={{ width: '18%' }}>{t('mappings.columns.name')}</th>
            <th>{t('mappings.columns.records')}</th>
            <th style={{ width: '27%' }}>{t('mappings.columns.result')}</th>
            <th style={{ width: '22%' }}>{t('mappings.columns.engine')}</th>
          </tr>
        </thead>
        <tbody>
          {mappings.map(([mapping, { key, table, truth }]) => (
            <tr key={mapping}>
              <td>
                <Link onClick={() => navigate('compare', { mapping })}>
                  <Text span fw={550}>
                    {mapping}
                  </Text>
                </Link>
              </td>
              <td className="mono">
                <SideName side="redis">{key}</SideName> {ARROWS[truth ?? 'none']}{' '}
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
