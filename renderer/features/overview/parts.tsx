import { Title, UnstyledButton } from '@mantine/core';
import { type ReactNode, useId } from 'react';
import classes from './overview.module.css';

interface SectionProps {
  title: string;
  detail?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Section({ title, detail, actions, children }: SectionProps) {
  const id = useId();
  return (
    <section aria-labelledby={id}>
      <div className={classes.heading}>
        <Title order={2} id={id}>
          {title}
        </Title>
        <span className="clip figures">{detail}</span>
        {actions}
      </div>
      {children}
    </section>
  );
}

/** Leads to another screen. */
export function ScreenLink({ onClick, title, children }: { onClick(): void; title?: string; children: ReactNode }) {
  return (
    <UnstyledButton className={classes.link} title={title} onClick={onClick}>
      {children}
    </UnstyledButton>
  );
}
