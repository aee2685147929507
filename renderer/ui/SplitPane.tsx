import { Splitter } from '@mantine/core';
import type { SplitterPaneSize } from '@mantine/hooks';
import { type ReactNode, useState } from 'react';
import { recall, remember } from './remembered.ts';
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

/** Two panes that fill their flex parent. Each is a flex column itself. Without a second, the first takes all. */
export function SplitPane({ id, initial = 50, orientation, children: [first, second] }: Props) {
  const name = `keyrow-pane-${id}`;
  const [share, setShare] = useState(() => Number(recall(name)) || initial);
  function resize([size]: SplitterPaneSize[]) {
    setShare(Number(size));
    remember(name, Number(size).toFixed(1));
  }
  return (
    <Splitter
      classNames={{ root: classes.split, pane: classes.pane }}
      orientation={orientation}
      sizes={second ? [share, 100 - share] : [100]}
      onSizeChange={resize}
      lineSize={1}
      handleColor="var(--kr-border)"
      withHandle={false}
      getHandleProps={() => ({ 'aria-label': t('resize'), className: classes.handle })}
    >
      <Splitter.Pane defaultSize={initial} min={20}>
        {first}
      </Splitter.Pane>
      {second && (
        <Splitter.Pane defaultSize={100 - initial} min={20}>
          {second}
        </Splitter.Pane>
      )}
    </Splitter>
  );
}
