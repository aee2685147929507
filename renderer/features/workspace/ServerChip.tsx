import { Tooltip, UnstyledButton } from '@mantine/core';
import { Lock, Unplug } from 'lucide-react';
import { useEffect, useRef } from 'react';
import type { Side } from '../../../shared/settings/mapping.ts';
import type { ServerState } from '../../../shared/workspace-state.ts';
import { Mark, SideName, sideName } from '../../ui/marks.tsx';
import { notify } from '../../ui/notify.ts';
import { t } from './text.ts';
import classes from './workspace.module.css';

interface Props {
  side: Side;
  server: ServerState;
  mode?: string;
  /** Whether this store alone is read-only, which the workspace's switch cannot show. */
  locked: boolean;
  onClick(): void;
}

export function ServerChip({ side, server: { label, product, lost }, mode, locked, onClick }: Props) {
  const wasLost = useRef(false);
  useEffect(() => {
    if (wasLost.current && !lost) notify(t('recovered', { side: sideName(side) }));
    wasLost.current = Boolean(lost);
  }, [lost, side]);

  return (
    <Tooltip label={[product, mode, label].filter(Boolean).join(' · ')}>
      <UnstyledButton className={classes.chip} data-lost={lost ? true : undefined} onClick={onClick}>
        {lost ? (
          <Mark icon={Unplug} tone="danger">
            {t('lost')}
          </Mark>
        ) : (
          <span className={classes.up} role="img" aria-label={t('connected')} />
        )}
        <SideName side={side} />
        <span className="mono clip">{label}</span>
        {mode && <span className={classes.mode}>{mode}</span>}
        {locked && <Lock size={12} color="var(--kr-dim)" role="img" aria-label={t('readOnly.label')} />}
      </UnstyledButton>
    </Tooltip>
  );
}
