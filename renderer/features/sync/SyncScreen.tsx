import { Button } from '@mantine/core';
import { RefreshCw } from 'lucide-react';
import type { EngineStatus } from '../../../shared/engines.ts';
import { navigate, useParams } from '../../app/navigation.ts';
import { MenuButton } from '../../ui/buttons.tsx';
import { type Column, DataTable } from '../../ui/DataTable.tsx';
import { formatNumber } from '../../ui/format.ts';
import { toneColour } from '../../ui/marks.tsx';
import { useNarrowWindow } from '../../ui/narrow.ts';
import { ScreenHeader } from '../../ui/ScreenHeader.tsx';
import { SplitPane } from '../../ui/SplitPane.tsx';
import { EmptyState, LoadingState } from '../../ui/states.tsx';
import { Placeholder } from '../../ui/Value.tsx';
import { editMapping } from '../mappings/edit-mapping.ts';
import { useHasSql, useMappings } from '../mappings/store.ts';
import { EnginePanel } from './EnginePanel.tsx';
import { ManualItems } from './EngineToolbar.tsx';
import { EngineMark } from './marks.tsx';
import { setUpEngine, startEngines, stopEngine, useEngines } from './store.ts';
import { t } from './text.ts';

interface Line {
  name: string;
  engine?: EngineStatus;
}

const columns: Column<Line>[] = [
  {
    id: 'mapping',
    sortBy: ({ name }) => name,
    header: t('columns.mapping'),
    cell: ({ name }) => <span title={name}>{name}</span>,
  },
  {
    id: 'feed',
    sortBy: ({ engine }) => engine?.feed,
    header: t('columns.feed'),
    width: 94,
    cell: ({ engine }) => engine && t(`short.${engine.feed}`),
  },
  {
    id: 'state',
    sortBy: ({ engine }) => engine?.state,
    header: t('columns.state'),
    width: 88,
    cell: ({ engine }) => (engine ? <EngineMark engine={engine} /> : <Placeholder>{t('none')}</Placeholder>),
  },
  {
    id: 'parked',
    sortBy: ({ engine }) => engine?.parked,
    header: t('tabs.parked'),
    width: 68,
    align: 'right',
    cell: ({ engine }) =>
      !!engine?.parked && <span style={{ color: toneColour('warn') }}>{formatNumber(engine.parked)}</span>,
  },
];

/** A narrow list gives the feed's room to the names. The panel beside it names the feed too. */
const narrowColumns = columns.filter(({ id }) => id !== 'feed');

function NoEngine({ name }: { name: string }) {
  const actions = (
    <>
      <MenuButton label={t('byHand')}>
        <ManualItems mapping={name} />
      </MenuButton>
      <Button variant="filled" onClick={() => setUpEngine(name)}>
        {t('setUp')}
      </Button>
    </>
  );
  return <EmptyState icon={RefreshCw} {...t.withAdvice('noEngine', { name })} actions={actions} />;
}

function Engines() {
  const { states } = useEngines();
  const lines = Object.keys(useMappings()).map((name): Line => ({ name, engine: states?.get(name) }));
  const narrow = useNarrowWindow();
  const wanted = useParams('sync').mapping;
  const line = lines.find(({ name }) => name === wanted) ?? lines.find(({ engine }) => engine) ?? lines[0];

  if (!useHasSql()) return <EmptyState icon={RefreshCw} {...t.withAdvice('noSql')} />;
  if (!states) return <LoadingState />;
  if (!line) {
    const add = (
      <Button variant="filled" onClick={() => editMapping()}>
        {t('addMapping')}
      </Button>
    );
    return <EmptyState icon={RefreshCw} {...t.withAdvice('noMappings')} actions={add} />;
  }
  return (
    <SplitPane id="sync" initial={40}>
      <DataTable
        name="engines"
        label={t('engines')}
        columns={narrow ? narrowColumns : columns}
        rows={lines}
        rowId={({ name }) => name}
        activeId={line.name}
        onActivate={({ name }) => navigate('sync', { mapping: name })}
      />
      {line.engine ? <EnginePanel key={line.name} engine={line.engine} /> : <NoEngine name={line.name} />}
    </SplitPane>
  );
}

function AllEngines() {
  const engines = [...(useEngines().states?.values() ?? [])];
  if (engines.length < 2) return null;
  const stopped = engines.filter(({ state }) => state === 'stopped').map(({ mapping }) => mapping);
  return (
    <>
      <Button disabled={stopped.length === 0} onClick={() => startEngines(stopped)}>
        {t('all.start')}
      </Button>
      <Button
        disabled={stopped.length === engines.length}
        onClick={() => engines.map(({ mapping }) => stopEngine(mapping))}
      >
        {t('all.stop')}
      </Button>
    </>
  );
}

export function SyncScreen() {
  return (
    <>
      <ScreenHeader title={t('title')} detail={t('detail')} actions={<AllEngines />} />
      <Engines />
    </>
  );
}
