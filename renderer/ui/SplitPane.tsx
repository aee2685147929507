import { Splitter } from '@mantine/core';
import { type SplitterPaneSize, useLocalStorage } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { t } from './text.ts';
import classes from './ui.module.css';

interface Props {
  /** The name under which its size is remembered. */
  id: string;
  /** The first pane's share, in per cent. */
  initial?: number;
  orientation?: 'horizontal' | 'vertical';
  children: [ReactNode, ReactNode];
}

/** Two panes that fill their flex parent. Each is a flex column itself. */
export function SplitPane({ id, initial = 50, orientation, children: [first, second] }: Props) {
  const [sizes, setSizes] = useLocalStorage<SplitterPaneSize[]>({
    key: `keyrow.split.v1.${id}`,
    defaultValue: [initial, 100 - initial],
    getInitialValueInEffect: false,
  });
  return (
    <Splitter
      classNames={{ root: classes.split, pane: classes.pane }}
      orientation={orientation}
      sizes={sizes}
      onSizeChange={setSizes}
      lineSize={1}
      handleColor="var(--kr-border)"
      withHandle={false}
      getHandleProps={() => ({ 'aria-label': t('resize'), className: classes.handle })}
    >
      <Splitter.Pane defaultSize={initial} min={20}>
        {first}
      </Splitter.Pane>
      <Splitter.Pane defaultSize={100 - initial} min={20}>
        {second}
      </Splitter.Pane>
    </Splitter>
  );
}
