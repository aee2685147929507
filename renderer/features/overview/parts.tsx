import { Box, Title, UnstyledButton } from '@mantine/core';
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
      <Box className="row" mih={30} mb={6}>
        <Title order={2} id={id}>
          {title}
        </Title>
        <Box component="span" className="clip figures" flex={1} c="dimmed">
          {detail}
        </Box>
        {actions}
      </Box>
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

type Heading = [text: string, width?: number | string, kind?: 'figure'];

export function Table({ headings, children }: { headings: Heading[]; children: ReactNode }) {
  const cells = headings.map(([text, width, kind]) => {
    const Cell = text ? 'th' : 'td';
    return (
      <Cell key={text} data-figure={kind} style={{ width }}>
        {text}
      </Cell>
    );
  });
  return (
    <table className={classes.table}>
      <thead>
        <tr>{cells}</tr>
      </thead>
      <tbody>{children}</tbody>
    </table>
  );
}
