import { UnstyledButton } from '@mantine/core';
import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import classes from './ui.module.css';

interface Props {
  label: string;
  icon?: LucideIcon;
  current?: boolean;
  /** For an action among places. */
  quiet?: boolean;
  onClick(): void;
  /** A badge, on the right. */
  children?: ReactNode;
}

export function SideBarItem({ label, icon: Icon, current, quiet, onClick, children }: Props) {
  return (
    <UnstyledButton
      className={classes.sideBarItem}
      aria-current={current ? 'page' : undefined}
      data-quiet={quiet || undefined}
      onClick={onClick}
    >
      {Icon && <Icon size={15} />}
      <span className="clip" title={Icon ? undefined : label}>
        {label}
      </span>{' '}
      <span className={classes.badge}>{children}</span>
    </UnstyledButton>
  );
}
