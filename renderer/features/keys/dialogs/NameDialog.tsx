import { useState } from 'react';
import type { Bytes } from '../../../../shared/bytes.ts';
import { t } from '../text.ts';
import { BytesInput, bytesOf, typedOf } from './BytesInput.tsx';
import { FormDialog } from './Dialog.tsx';

interface Props {
  act: string;
  /** The name as it is now. */
  name: Bytes;
  onSubmit(name: Bytes): unknown;
}

export function NameDialog({ act, name, onSubmit }: Props) {
  const [typed, setTyped] = useState(typedOf(name));
  const unfit = typed.text === '' || bytesOf(typed) === name;
  return (
    <FormDialog title={act} act={act} disabled={unfit} onSubmit={() => onSubmit(bytesOf(typed))}>
      <BytesInput autofocus label={t('form.newName')} value={typed} onChange={setTyped} />
    </FormDialog>
  );
}
