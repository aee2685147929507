import { notifications } from '@mantine/notifications';
import type { ReactNode } from 'react';
import { t } from './text.ts';
import { errorText } from './translated.ts';

export function notify(message: ReactNode): void {
  notifications.show({ message, color: 'var(--kr-ok)', role: 'status' });
}

export function notifyError(error: unknown, title = t('failed')): void {
  notifications.show({ title, message: errorText(error), color: 'var(--kr-danger)', autoClose: 12_000 });
}
