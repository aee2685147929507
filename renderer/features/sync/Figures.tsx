import { totalOf } from '../../../shared/changes.ts';
import type { EngineStatus } from '../../../shared/engines.ts';
import { formatAgo, formatDateTime, formatDuration, formatNumber } from '../../ui/format.ts';
import { translated } from '../../ui/translated.ts';
import { isRunning } from './store.ts';
import classes from './sync.module.css';
import { t } from './text.ts';

function Figure({ label, value, under, title }: { label: string; value: string; under?: string; title?: string }) {
  return (
    <div>
      <dt className="clip">{label}</dt>
      <dd className="figures clip" title={title}>
        {value}
      </dd>
      {under && (
        <dd className={`clip ${classes.under}`} title={under}>
          {under}
        </dd>
      )}
    </div>
  );
}

export function Figures({ engine }: { engine: EngineStatus }) {
  const { lagMs, pending, written, checkpoint, nextRunAt, feed } = engine;
  const whileRunning = (value: string) => (isRunning(engine) && engine.state !== 'standby' ? value : '–');
  return (
    <dl className={classes.figures}>
      {feed === 'schedule' ? (
        <Figure
          label={t('figures.nextRun')}
          value={nextRunAt === undefined ? '–' : formatAgo(nextRunAt)}
          under={nextRunAt === undefined ? undefined : formatDateTime(nextRunAt)}
        />
      ) : (
        <Figure label={t('figures.lag')} value={whileRunning(formatDuration(lagMs))} />
      )}
      <Figure label={t('figures.pending')} value={whileRunning(formatNumber(pending))} />
      <Figure label={t('figures.written')} value={formatNumber(totalOf(written))} />
      <Figure
        label={t('figures.checkpoint')}
        value={checkpoint ? formatAgo(checkpoint.at) : t('figures.noCheckpoint')}
        title={checkpoint && formatDateTime(checkpoint.at)}
        under={translated(checkpoint?.label)}
      />
    </dl>
  );
}
