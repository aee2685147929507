import { ActionIcon, Anchor, type AnchorProps, Button, type ButtonProps, CopyButton, Menu } from '@mantine/core';
import { Check, ChevronDown, Copy, Ellipsis, type LucideIcon } from 'lucide-react';
import type { MouseEvent, ReactNode } from 'react';
import { t } from './text.ts';

type Props = ButtonProps & { onClick?(): void };

/** It has a plain title and no tooltip, since the console draws a thousand at once. */
export function CopyIcon({ text, label = t('copy') }: { text: string; label?: string }) {
  return (
    <CopyButton value={text}>
      {({ copied, copy }) => (
        <ActionIcon size="sm" aria-label={label} title={copied ? t('copied') : label} onClick={copy}>
          {copied ? <Check size={14} /> : <Copy size={14} />}
        </ActionIcon>
      )}
    </CopyButton>
  );
}

/** A "…" button over `MenuItem`s. */
export function MoreMenu({ label, children }: { label: string; children: ReactNode }) {
  return (
    <Menu>
      <Menu.Target>
        <ActionIcon variant="default" size={30} aria-label={label}>
          <Ellipsis size={15} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>{children}</Menu.Dropdown>
    </Menu>
  );
}

/** A labelled button over `MenuItem`s. */
export function MenuButton({
  label,
  position,
  children,
  ...button
}: ButtonProps & { label: string; position?: 'top-end' }) {
  return (
    <Menu position={position}>
      <Menu.Target>
        <Button rightSection={<ChevronDown size={14} />} {...button}>
          {label}
        </Button>
      </Menu.Target>
      <Menu.Dropdown>{children}</Menu.Dropdown>
    </Menu>
  );
}

export function MenuItem({
  icon: Icon,
  label,
  ...item
}: {
  icon?: LucideIcon;
  label: string;
  disabled?: boolean;
  onClick(): void;
}) {
  return (
    <Menu.Item leftSection={Icon && <Icon size={14} />} {...item}>
      {label}
    </Menu.Item>
  );
}

/** As the `onClickCapture` of a button whose first click turns it into its opposite, as Run turns into Cancel. */
export function ignoreSecondClick(event: MouseEvent): void {
  if (event.detail <= 1) return;
  event.preventDefault();
  event.stopPropagation();
}

/** Starts something, and stops it while it is `running`. */
export function RunButton({ running, ...button }: Props & { running: boolean; type?: 'submit' }) {
  return <Button variant={running ? 'default' : 'filled'} onClickCapture={ignoreSecondClick} {...button} />;
}

export function IconTextButton({ icon: Icon, label, ...button }: Props & { icon: LucideIcon; label: string }) {
  return (
    <Button leftSection={<Icon size={14} />} {...button}>
      {label}
    </Button>
  );
}

/** Looks like a link in the text around it. */
export const LinkButton = (props: AnchorProps & { title?: string; children: ReactNode; onClick?(): void }) => (
  <Anchor component="button" inherit {...props} />
);
