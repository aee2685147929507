import { ActionIcon, Box, Button, Group, Title, Tooltip } from '@mantine/core';
import { useForceUpdate, useInterval } from '@mantine/hooks';
import { CopyPlus, type LucideIcon, RotateCw, TextCursorInput } from 'lucide-react';
import { type Bytes, showBytes } from '../../../../shared/bytes.ts';
import { isKeyType, type KeyInfo } from '../../../../shared/keys/values.ts';
import { CopyIcon, LinkButton, MenuItem, MoreMenu } from '../../../ui/buttons.tsx';
import { formatDateTime, formatDuration, formatSize } from '../../../ui/format.ts';
import { BulkItems } from '../BulkItems.tsx';
import { NameDialog } from '../dialogs/BytesInput.tsx';
import { openDialog } from '../dialogs/Dialog.tsx';
import { askExpiry } from '../dialogs/ExpiryInput.tsx';
import { makeEdit, previewDelete } from '../edit.tsx';
import { CellText, TypeName } from '../parts.tsx';
import { openKey, useReadOnly } from '../store.ts';
import { t } from '../text.ts';

/** Redis allows expiries beyond the last day that a date can name. */
const LAST_DATE = 8.64e15;

function Countdown({ expiresAt }: { expiresAt: number }) {
  useInterval(useForceUpdate(), 1000, { autoInvoke: true });
  const left = expiresAt - Date.now();
  if (left <= 0) return t('panel.expired');
  return t('panel.expires', { left: formatDuration(left), date: formatDateTime(Math.min(expiresAt, LAST_DATE)) });
}

function lengthOf({ type, length: count }: KeyInfo): string | undefined {
  if (count === undefined || !isKeyType(type)) return undefined;
  return type === 'string' ? formatSize(count) : t(`panel.length.${type === 'zset' ? 'set' : type}`, { count });
}

function askName(kind: 'rename' | 'copy', key: Bytes): void {
  const move = async (to: Bytes) => (await makeEdit({ kind, key, to })) && openKey(to);
  openDialog(<NameDialog act={t(`form.${kind}`)} name={key} onSubmit={move} />);
}

export function KeyHeader({ name: key, info, onReload }: { name: Bytes; info: KeyInfo; onReload(): void }) {
  const readOnly = useReadOnly();
  const { type, memory, expiresAt } = info;
  const exists = type !== 'none';
  const expire = () => askExpiry((expiry) => makeEdit({ kind: 'expire', key, expiry }));
  const nameItem = (kind: 'rename' | 'copy', icon: LucideIcon) => (
    <MenuItem icon={icon} label={t(`panel.${kind}`)} disabled={readOnly} onClick={() => askName(kind, key)} />
  );
  const expiry = expiresAt === undefined ? t('panel.noExpiry') : <Countdown expiresAt={expiresAt} />;

  return (
    <Box p="8px 12px 10px 16px">
      <Group gap={6} wrap="nowrap" mih={30}>
        <Title order={2} miw={0}>
          <CellText cell={info.name} isKey />
        </Title>
        <CopyIcon text={showBytes(key)} label={t('panel.copyName')} />
        <Tooltip label={t('panel.reload')}>
          <ActionIcon variant="default" size={30} ml="auto" aria-label={t('panel.reload')} onClick={onReload}>
            <RotateCw size={14} />
          </ActionIcon>
        </Tooltip>
        {exists && (
          <>
            <Button flex="none" disabled={readOnly} onClick={() => previewDelete({ keys: [key] })}>
              {t('panel.delete')}
            </Button>
            <MoreMenu label={t('panel.actions')}>
              {nameItem('rename', TextCursorInput)}
              {nameItem('copy', CopyPlus)}
              <BulkItems selection={{ keys: [key] }} />
            </MoreMenu>
          </>
        )}
      </Group>
      {exists && (
        <Group className="figures" gap="2px 14px" fz="xs" c="dimmed">
          <TypeName type={type} />
          {lengthOf(info) && <span>{lengthOf(info)}</span>}
          {memory !== undefined && <span>{t('panel.memory', { size: formatSize(memory) })}</span>}
          {readOnly ? (
            <span>{expiry}</span>
          ) : (
            <LinkButton title={t('expiry.set')} onClick={expire}>
              {' '}
              {expiry}
            </LinkButton>
          )}
        </Group>
      )}
    </Box>
  );
}
