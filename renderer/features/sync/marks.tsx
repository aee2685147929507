import {
  Check,
  CircleAlert,
  Clock,
  Hourglass,
  LoaderCircle,
  type LucideIcon,
  Pause,
  PowerOff,
  RotateCw,
} from 'lucide-react';
import type { EngineState, EngineStatus } from '../../../shared/engines.ts';
import type { Side } from '../../../shared/settings/mapping.ts';
import { Mark, SideName, type Tone, toneColour } from '../../ui/marks.tsx';
import { hasFailed, isRunning, useEngines } from './store.ts';
import { t } from './text.ts';

const MARKS: Record<EngineState, { icon: LucideIcon; tone: Tone }> = {
  starting: { icon: LoaderCircle, tone: 'accent' },
  live: { icon: Check, tone: 'ok' },
  behind: { icon: Clock, tone: 'warn' },
  retrying: { icon: RotateCw, tone: 'warn' },
  held: { icon: Pause, tone: 'warn' },
  standby: { icon: Hourglass, tone: 'dim' },
  stopped: { icon: PowerOff, tone: 'dim' },
};

export function EngineMark({ engine }: { engine: EngineStatus }) {
  if (!hasFailed(engine)) return <Mark {...MARKS[engine.state]}>{t(`states.${engine.state}`)}</Mark>;
  return (
    <Mark icon={CircleAlert} tone="danger">
      {t('failedState')}
    </Mark>
  );
}

/** Redis is always on the left, so the arrow turns. */
export function Direction({ to }: { to: Side }) {
  return (
    <span>
      <SideName side="redis" /> {to === 'sql' ? '→' : '←'} <SideName side="sql" />
    </span>
  );
}

/** The most pressing fact about the engines. Its tooltip has them all. */
export function SyncBadge() {
  const engines = [...(useEngines(({ states }) => states)?.values() ?? [])];
  const isTroubled = (engine: EngineStatus) =>
    hasFailed(engine) || engine.state === 'held' || engine.state === 'retrying';
  const counts = {
    trouble: engines.filter(isTroubled).length,
    behind: engines.filter(({ state }) => state === 'behind').length,
    parked: engines.reduce((sum, { parked }) => sum + parked, 0),
    running: engines.filter(isRunning).length,
  };
  const facts = (['trouble', 'behind', 'parked', 'running'] as const).filter((fact) => counts[fact] > 0);
  const texts = facts.map((fact) => t(`badge.${fact}`, { count: counts[fact] }));
  if (facts.length === 0) return null;
  return (
    <span title={texts.join(' · ')} style={{ color: toneColour(facts[0] === 'running' ? 'ok' : 'warn') }}>
      {texts[0]}
    </span>
  );
}
