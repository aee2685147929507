import { Text } from '@mantine/core';
import { ScanSearch } from 'lucide-react';
import { useState } from 'react';
import type { ProfiledClient, ProfiledStep, ProfileState } from '../../../shared/profile.ts';
import { api } from '../../api/client.ts';
import { useCall } from '../../ui/calls.ts';
import { figureColumn } from '../../ui/columns.ts';
import { type Column, DataTable } from '../../ui/DataTable.tsx';
import { useNarrowWindow } from '../../ui/narrow.ts';
import { SplitPane } from '../../ui/SplitPane.tsx';
import { EmptyState, ErrorState, LoadingState } from '../../ui/states.tsx';
import { Placeholder, Value } from '../../ui/Value.tsx';
import { Clock, OwnMark } from './marks.tsx';
import { ProfileBar, useProfile } from './profile.tsx';
import { t } from './profile-text.ts';
import { t as common } from './text.ts';

const EVERY_CLIENT = '';

const Client = ({ address, own }: { address: string; own: boolean }) => (
  <span>
    {own && <OwnMark />}
    <Value value={address} />
  </span>
);

const clientColumns: Column<ProfiledClient>[] = [
  {
    id: 'client',
    sortBy: ({ address }) => address,
    header: common('client'),
    width: 200,
    cell: ({ address, own }) => (address ? <Client address={address} own={own} /> : t('everyClient')),
  },
  figureColumn('count', t('count'), 90, ({ commands }) => commands),
  {
    id: 'top',
    header: t('mostly'),
    cell({ top }) {
      const names = top.map(({ name }) => name).join(' ');
      return (
        <span className="mono" title={names}>
          {names}
        </span>
      );
    },
  },
];

/** A step, or one of the commands inside it. */
type StepLine = { id: string; step?: ProfiledStep; text: string };

const linesOf = (step: ProfiledStep): StepLine[] => [
  { id: `${step.id}`, step, text: step.text },
  ...step.inside.map((text, index) => ({ id: `${step.id} ${index}`, text })),
];

const stepColumns: Column<StepLine>[] = [
  { id: 'time', header: common('time'), width: 126, cell: ({ step }) => step && <Clock at={step.at} digits={6} /> },
  {
    id: 'client',
    header: common('client'),
    width: 200,
    cell: ({ step }) => step && <Client address={step.client} own={step.own} />,
  },
  {
    id: 'command',
    header: common('command'),
    cell: ({ step, text }) => (
      <span title={text}>
        {!step && (
          <Text span c="dimmed" mx={6}>
            ↳
          </Text>
        )}
        <Value value={text} />{' '}
        {/^multi$/i.test(text) && step?.inside.length === 0 && <Placeholder>{t('aborted')}</Placeholder>}
      </span>
    ),
  },
];

function ByClient({ profile }: { profile: ProfileState }) {
  const [client, setClient] = useState(EVERY_CLIENT);
  // The lists stand still under the pointer, and otherwise follow about once a second.
  const [held, setHeld] = useState<{ profile: ProfileState; tick: number }>();
  const now = { profile, tick: profile.phase === 'running' ? Math.floor(Date.now() / 1000) : 0 };
  const { profile: shown, tick } = (profile.phase === 'running' && held) || now;
  const steps = useCall(
    (signal) => api.activity.profiledSteps({ client: client || undefined }, { signal }),
    [client],
    tick,
  );
  // Side by side in a narrow window, the two lists would leave no room for the commands.
  const orientation = useNarrowWindow() ? 'vertical' : 'horizontal';
  return (
    <div className="fill" onPointerEnter={() => setHeld(now)} onPointerLeave={() => setHeld(undefined)}>
      <SplitPane id="profiler" initial={38} orientation={orientation}>
        <DataTable
          name="clients"
          label={t('clients')}
          columns={clientColumns}
          rows={[{ address: EVERY_CLIENT, own: false, commands: shown.commands, top: [] }, ...shown.clients]}
          rowId={({ address }) => address}
          activeId={client}
          onActivate={({ address }) => setClient(address)}
        />
        {steps.error ? (
          <ErrorState error={steps.error} onRetry={steps.reload} />
        ) : (
          <DataTable
            name="steps"
            label={t('steps')}
            columns={stepColumns}
            rows={steps.data?.toReversed().flatMap(linesOf) ?? []}
            rowId={({ id }) => id}
          />
        )}
      </SplitPane>
    </div>
  );
}

export function Profiler() {
  const { profile } = useProfile();
  if (!profile) return <LoadingState />;
  return (
    <>
      <ProfileBar profile={profile} />
      {profile.commands > 0 ? (
        <ByClient key={profile.startedAt} profile={profile} />
      ) : (
        <EmptyState icon={ScanSearch} title={t(profile.phase === 'running' ? 'silent' : 'idle')}>
          {profile.phase !== 'running' && t('idleAdvice')}
        </EmptyState>
      )}
    </>
  );
}
