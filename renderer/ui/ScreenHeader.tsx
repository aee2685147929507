import { Stack, Title } from '@mantine/core';
import type { ReactNode } from 'react';
import classes from './ui.module.css';

interface Props {
  title: string;
  /** Quiet text beside the title. */
  detail?: ReactNode;
  /** The detail must be read whole, so in a narrow window it takes a line of its own. */
  longDetail?: boolean;
  /** Buttons, on the right. */
  actions?: ReactNode;
  /** A second line: filters or tabs. */
  children?: ReactNode;
}

export function ScreenHeader({ title, detail, longDetail, actions, children }: Props) {
  return (
    <Stack className="ruled" flex="none" gap="xs" px="md" py={10}>
      <div className={classes.titleLine} data-long-detail={longDetail || undefined}>
        <Title order={1} className="clip" title={title}>
          {title}
        </Title>
        <div className={`${classes.detail} clip`}>{detail}</div>
        {actions}
      </div>
      {children}
    </Stack>
  );
}
