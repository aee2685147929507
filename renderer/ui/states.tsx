import { Box, type BoxProps, Button, Group, Loader, Text, type TextProps } from '@mantine/core';
import { CircleAlert, CircleCheck, Info, type LucideIcon, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { type Tone, toneColour } from './marks.tsx';
import { t } from './text.ts';
import { errorText } from './translated.ts';
import classes from './ui.module.css';

interface EmptyProps {
  icon?: LucideIcon;
  tone?: Tone;
  title: string;
  /** What to do next. */
  children?: ReactNode;
  actions?: ReactNode;
}

/** Fills a pane that has nothing to show. */
export function EmptyState({ icon: Icon, tone = 'dim', title, children, actions }: EmptyProps) {
  return (
    <div className={classes.state}>
      {Icon && <Icon size={28} strokeWidth={1.5} color={toneColour(tone)} />}
      <Text fz={14} fw={600}>
        {title}
      </Text>
      {children && <div className={classes.advice}>{children}</div>}
      {actions && (
        <Group gap="xs" mt="xs" justify="center">
          {actions}
        </Group>
      )}
    </div>
  );
}

interface ErrorProps {
  error: unknown;
  title?: string;
  onRetry?(): void;
}

const retryButton = (onRetry?: () => void) => onRetry && <Button onClick={() => onRetry()}>{t('retry')}</Button>;

/** Fills a pane whose content failed to load. */
export function ErrorState({ error, title = t('failed'), onRetry }: ErrorProps) {
  return (
    <EmptyState icon={CircleAlert} tone="danger" title={title} actions={retryButton(onRetry)}>
      <span role="alert">{errorText(error)}</span>
    </EmptyState>
  );
}

/** Fades in late, so that a quick answer shows no flash. */
export function LoadingState({ label = t('loading') }: { label?: string }) {
  return (
    <div className={`${classes.state} ${classes.late}`} role="status">
      <Loader />
      <Text c="dimmed">{label}</Text>
    </div>
  );
}

const NOTE_ICONS = { dim: Info, ok: CircleCheck, warn: TriangleAlert, danger: CircleAlert };

interface NoteProps extends Omit<BoxProps, 'className'> {
  tone?: keyof typeof NOTE_ICONS;
  title?: string;
  children?: ReactNode;
  action?: ReactNode;
}

/** A remark, warning or failure among other content. */
export function Note({ tone = 'dim', title, children, action, ...box }: NoteProps) {
  const Icon = NOTE_ICONS[tone];
  return (
    <Box className={classes.note} data-tone={tone} role={tone === 'danger' ? 'alert' : undefined} {...box}>
      <Icon size={15} color={toneColour(tone)} />
      <div>
        {title && <Text fw={600}>{title}</Text>}
        {children}
      </div>
      {action}
    </Box>
  );
}

/** Renders nothing while there is no error. */
export function ErrorNote({ error, onRetry, ...rest }: ErrorProps & BoxProps) {
  if (!error) return null;
  return (
    <Note tone="danger" action={retryButton(onRetry)} {...rest}>
      {errorText(error)}
    </Note>
  );
}

/** Small, quiet text that explains what is beside it. */
export const Hint = (props: TextProps & { children?: ReactNode }) => <Text c="dimmed" fz="xs" {...props} />;
