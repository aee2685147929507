import { Tabs } from '@mantine/core';
import type { ReactNode } from 'react';
import { formatNumber } from './format.ts';
import { type Tone, toneColour } from './marks.tsx';

interface Tab {
  id: string;
  label: string;
  count?: number;
  /** The colour of its count. */
  tone?: Tone;
  content: ReactNode;
}

interface Props {
  /** `false` leaves a tab out. */
  tabs: (Tab | false)[];
  /** The first tab is shown while this names none. */
  value: string | null;
  onChange(id: string | null): void;
  minHeight?: number;
}

/** Tabs that fill the rest of a pane or a sheet. Only the chosen one's content is mounted. */
export function PaneTabs({ tabs, value, onChange, minHeight }: Props) {
  const shown = tabs.filter((tab) => tab !== false);
  const current = shown.find(({ id }) => id === value) ?? shown[0];
  return (
    <Tabs className="fill" mih={minHeight} value={current?.id} onChange={onChange}>
      <Tabs.List px="xs">
        {shown.map(({ id, label, count, tone }) => (
          <Tabs.Tab key={id} value={id}>
            {label} {count !== undefined && <b style={{ color: tone && toneColour(tone) }}>{formatNumber(count)}</b>}
          </Tabs.Tab>
        ))}
      </Tabs.List>
      {current && (
        <Tabs.Panel key={current.id} value={current.id} className="fill" bg="var(--kr-bg)">
          {current.content}
        </Tabs.Panel>
      )}
    </Tabs>
  );
}
