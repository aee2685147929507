import { Box, Button } from '@mantine/core';
import type { Check } from '../../../shared/engines.ts';
import { api } from '../../api/client.ts';
import { type Call, useCall } from '../../ui/calls.ts';
import { ErrorState, LoadingState } from '../../ui/states.tsx';
import { CheckList } from '../doctor/CheckList.tsx';
import { t } from './text.ts';

export const usePreflight = (mapping: string): Call<Check[]> =>
  useCall((signal) => api.sync.preflight({ mapping }, { signal }), [mapping]);

/** Every check, or the failure to make them. */
export function Preflight({ checks: { data, error, loading, reload } }: { checks: Call<Check[]> }) {
  if (error) return <ErrorState error={error} onRetry={reload} />;
  if (!data) return <LoadingState label={t('checks.running')} />;
  return (
    <Box p="md" className="scroll">
      <CheckList checks={data} onFixed={reload} />
      <Button mt="sm" loading={loading} onClick={reload}>
        {t('checks.again')}
      </Button>
    </Box>
  );
}

export function PreflightTab({ mapping }: { mapping: string }) {
  return <Preflight checks={usePreflight(mapping)} />;
}
