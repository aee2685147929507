import { Group } from '@mantine/core';
import type { PlanSummary } from '../../../shared/changes.ts';
import { SideName } from '../../ui/marks.tsx';

/** The servers that a plan or a run writes to. */
export function Targets({ targets }: Pick<PlanSummary, 'targets'>) {
  return (
    <Group gap="sm" c="var(--kr-text)">
      {targets.map(({ side, server }) => (
        <span key={side}>
          <SideName side={side} /> <span className="mono">{server}</span>
        </span>
      ))}
    </Group>
  );
}
