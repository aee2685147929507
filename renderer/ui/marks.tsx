import { VisuallyHidden } from '@mantine/core';
import { Check, CircleAlert, Contrast, EqualNot, Hourglass, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Status } from '../../shared/findings.ts';
import type { MappingSettings, Side } from '../../shared/settings/mapping.ts';
import { t } from './text.ts';
import classes from './ui.module.css';

export type Tone = Side | 'ok' | 'warn' | 'danger' | 'violet' | 'accent' | 'dim' | 'text';

export const toneColour = (tone: Tone): string => `var(--kr-${tone})`;

/** A state, told by a symbol and a word as well as a colour. */
export function Mark({ icon: Icon, tone, children }: { icon: LucideIcon; tone: Tone; children?: ReactNode }) {
  return (
    <span className={classes.mark} data-tone={tone} style={{ color: toneColour(tone) }}>
      <Icon size={13} strokeWidth={2.25} />
      {children}
    </span>
  );
}

const STATUS_MARKS: Record<Status, { icon: LucideIcon; tone: Tone }> = {
  equal: { icon: Check, tone: 'ok' },
  different: { icon: EqualNot, tone: 'warn' },
  onlyRedis: { icon: Contrast, tone: 'redis' },
  onlySql: { icon: Contrast, tone: 'sql' },
  unreadable: { icon: CircleAlert, tone: 'violet' },
  unsettled: { icon: Hourglass, tone: 'dim' },
};

export function StatusMark({ status, symbolOnly }: { status: Status; symbolOnly?: boolean }) {
  const word = t(`status.${status}`);
  if (!symbolOnly) return <Mark {...STATUS_MARKS[status]}>{word}</Mark>;
  return (
    <span title={word}>
      <Mark {...STATUS_MARKS[status]} />
      <VisuallyHidden>{word}</VisuallyHidden>
    </span>
  );
}

export const layoutName = ({ layout = 'hash' }: MappingSettings): string => t(`layouts.${layout}`);

export const sideName = (side: Side): string => t(`sides.${side}`);

/** "Redis" or "MySQL", or else `children`, in that side's colour. */
export function SideName({ side, children }: { side: Side; children?: ReactNode }) {
  return <span style={{ color: toneColour(side) }}>{children ?? sideName(side)}</span>;
}
