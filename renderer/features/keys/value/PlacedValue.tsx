import type { ReactNode } from 'react';
import type { Place, StoredValue } from '../../../../shared/keys/values.ts';
import { api } from '../../../api/client.ts';
import { useCall } from '../../../ui/calls.ts';
import { EmptyState, ErrorState, LoadingState } from '../../../ui/states.tsx';
import { t } from '../text.ts';
import { ValueEditor, type ValueEditorProps } from './ValueEditor.tsx';

interface Props extends Omit<ValueEditorProps, 'stored' | 'onStale'> {
  place: Place;
  /** The value is read again when this changes. */
  revision?: unknown;
  above?(stored: StoredValue): ReactNode;
}

/** An editor for the value that lies at a place in Redis. */
export function PlacedValue({ revision, above, ...editor }: Props) {
  const { data, error, reload } = useCall((signal) => api.keys.value(editor.place, { signal }), [editor.id], revision);
  if (data === undefined) return error ? <ErrorState error={error} onRetry={reload} /> : <LoadingState />;
  if (data === null) return <EmptyState title={t('value.gone')} />;
  return (
    <>
      {above?.(data)}
      <ValueEditor {...editor} stored={data} onStale={reload} />
    </>
  );
}
