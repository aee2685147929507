import { Text } from '@mantine/core';
import { Activity } from 'lucide-react';
import { api, followInto } from '../../api/client.ts';
import type { Feature } from '../../app/features.ts';
import { navigate } from '../../app/navigation.ts';
import { type Tab, TabbedScreen } from '../../app/TabbedScreen.tsx';
import { t as watchText } from '../watch/text.ts';
import { WatchTab } from '../watch/WatchTab.tsx';
import { Live } from './Live.tsx';
import { Profiler } from './Profiler.tsx';
import { PubSub } from './PubSub.tsx';
import { useProfile } from './profile.tsx';
import { t as profileText } from './profile-text.ts';
import { RaceLab } from './RaceLab.tsx';
import { Races } from './Races.tsx';
import { SlowLog } from './SlowLog.tsx';
import { t } from './text.ts';

function RaceCount() {
  const count = useProfile(({ profile }) => profile?.races.length);
  return count ? <span style={{ color: 'var(--kr-warn)' }}> {count}</span> : null;
}

const listTabs = (): Tab[] => [
  { id: 'live', label: t('tabs.live'), component: Live },
  { id: 'watch', label: watchText('tab'), component: WatchTab },
  { id: 'profiler', label: t('tabs.profiler'), component: Profiler },
  { id: 'races', label: t('tabs.races'), component: Races, badge: RaceCount },
  { id: 'lab', label: t('tabs.lab'), component: RaceLab },
  { id: 'slow', label: t('tabs.slow'), component: SlowLog },
  { id: 'pubsub', label: t('tabs.pubsub'), component: PubSub },
];

const ActivityScreen = () => <TabbedScreen screen="activity" title={t('title')} tabs={listTabs()} />;

/** `MONITOR` costs the server, so it shows from every screen. */
function MonitorBadge() {
  const running = useProfile(({ profile }) => profile?.phase === 'running');
  return (
    running && (
      <Text span fz={11} c="var(--kr-warn)">
        {profileText('on')}
      </Text>
    )
  );
}

export const feature: Feature = {
  follow: () => followInto(useProfile, api.activity.profile, (profile) => ({ profile })),
  screen: { id: 'activity', component: ActivityScreen, badge: MonitorBadge },
  commands: () =>
    listTabs().map(({ id, label }) => ({
      id: `activity ${id}`,
      label: t('open', { tab: label }),
      icon: Activity,
      run: () => navigate('activity', { tab: id }),
    })),
};
