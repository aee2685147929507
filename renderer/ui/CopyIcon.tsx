import { ActionIcon, CopyButton } from '@mantine/core';
import { Check, Copy } from 'lucide-react';
import { t } from './text.ts';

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
