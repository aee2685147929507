import { Title } from '@mantine/core';
import type { ReactNode } from 'react';
import classes from './ui.module.css';

interface Props {
  title: string;
  /** Quiet text beside the title. */
  detail?: ReactNode;
  /** Buttons, on the right. */
  actions?: ReactNode;
  /** A second line: filters or tabs. */
  children?: ReactNode;
}

export function ScreenHeader({ title, detail, actions, children }: Props) {
  return (
    <div className={classes.screenHeader}>
      <div className={classes.titleLine}>
        <Title order={1} className="clip">
          {title}
        </Title>
        <div className={`${classes.detail} clip`}>{detail}</div>
        {actions}
      </div>
      {children}
    </div>
  );
}
