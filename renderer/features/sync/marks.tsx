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

const LOOKS: Record<EngineState, { icon: LucideIcon; tone: Tone }> = {
  starting: { icon: LoaderCircle, tone: 'accent' },
  live: { icon: Check, tone: 'ok' },
  behind: { icon: Clock, tone: 'warn' },
  retrying: { icon: RotateCw, tone: 'warn' },
  held: { icon: Pause, tone: 'warn' },
  standby: { icon: Hourglass, tone: 'dim' },
  stopped: { icon: PowerOff, tone: 'dim' },
};

export function EngineMark({ engine }: { engine: EngineStatus }) {
  if (!hasFailed(engine)) return <Mark {...LOOKS[engine.state]}>{t(`states.${engine.state}`)}</Mark>;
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

export function SyncBadge() {
  const engines = [...(useEngines(({ states }) => states)?.values() ?? [])];
  const isTroubled = (engine: EngineStatus) =>
    hasFailed(engine) || engine.state === 'held' || engine.state === 'retrying';
  const troubled = engines.filter(isTroubled).length;
  const running = engines.filter(isRunning).length;
  if (troubled > 0) return <span style={{ color: toneColour('warn') }}>{t('badge.trouble', { count: troubled })}</span>;
  return running > 0 && <span style={{ color: toneColour('ok') }}>{t('badge.running', { count: running })}</span>;
}
