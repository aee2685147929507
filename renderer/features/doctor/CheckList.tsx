import { Box, Button, Text } from '@mantine/core';
import { CircleCheck, CircleX, TriangleAlert } from 'lucide-react';
import type { Check } from '../../../shared/engines.ts';
import { api } from '../../api/client.ts';
import { CopyIcon } from '../../ui/buttons.tsx';
import { useAction } from '../../ui/calls.ts';
import { confirm } from '../../ui/confirm.tsx';
import { Mark } from '../../ui/marks.tsx';
import { translated } from '../../ui/translated.ts';
import classes from './doctor.module.css';
import { t } from './text.ts';

const MARKS = {
  passed: { icon: CircleCheck, tone: 'ok' },
  warning: { icon: TriangleAlert, tone: 'warn' },
  failed: { icon: CircleX, tone: 'danger' },
} as const;

const RANK = { failed: 0, warning: 1, passed: 2 };

function AddFlags({ flags, onFixed }: { flags: string; onFixed(): void }) {
  const adding = useAction(async () => {
    if (!(await confirm({ title: t('flags.title'), body: t('flags.body', { flags }), act: t('flags.confirm') })))
      return;
    await api.sync.addNotificationFlags({ flags });
    onFixed();
  });
  return (
    <Button flex="none" loading={adding.pending} onClick={() => adding.run()}>
      {t('flags.act')}
    </Button>
  );
}

/** Checks with their fixes, the worst first. `onFixed` is called after the user has had Keyrow apply one. */
export function CheckList({ checks, onFixed }: { checks: Check[]; onFixed(): void }) {
  return (
    <ul className={classes.checks}>
      {checks
        .toSorted((a, b) => RANK[a.status] - RANK[b.status])
        .map(({ title, status, detail, fix, addFlags }) => (
          <li key={`${title} ${detail}`}>
            <Mark {...MARKS[status]}>{t(`status.${status}`)}</Mark>
            <div>
              <Text>{translated(title)}</Text>
              {detail && <Text c="dimmed">{translated(detail)}</Text>}
              {fix && (
                <Box className="row" mt={4} p={4} pl="xs" bg="var(--kr-raised)" bdrs={4}>
                  <pre className="mono fill">{translated(fix)}</pre>
                  <CopyIcon text={String(fix)} label={t('copyFix')} />
                  {addFlags && <AddFlags flags={addFlags} onFixed={onFixed} />}
                </Box>
              )}
            </div>
          </li>
        ))}
    </ul>
  );
}
