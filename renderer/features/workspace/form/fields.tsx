import { TextInput, type TextInputProps } from '@mantine/core';
import type { ReactNode } from 'react';
import { KEPT } from '../../../../shared/connection-form.ts';
import { soleVariable } from '../../../../shared/settings/url.ts';
import { t } from '../text.ts';
import classes from './form.module.css';

export interface Part<Values> {
  values: Values;
  onChange(values: Values): void;
}

type TextName<Values> = { [Name in keyof Values]: Values[Name] extends string ? Name : never }[keyof Values];

/** Makes the text inputs of one part of the form. A secret is masked, unless it is only a variable's name. */
export function fieldsOf<Values>({ values, onChange }: Part<Values>) {
  const text = (name: TextName<Values>, label: string, props: TextInputProps = {}) => (
    <TextInput
      label={label}
      autoComplete="off"
      spellCheck={false}
      {...props}
      {...(values[name] === KEPT ? { value: '', placeholder: t('form.kept') } : { value: String(values[name]) })}
      onChange={({ target }) => onChange({ ...values, [name]: target.value })}
    />
  );
  const secret = (name: TextName<Values>, label: string) =>
    text(
      name,
      label,
      soleVariable(String(values[name]))
        ? { onFocus: ({ target }) => target.select() }
        : { type: 'password', autoComplete: 'new-password' },
    );
  return { text, secret };
}

/** Two fields in a row. `narrow` suits a port as the second. */
export const Pair = ({ narrow, children }: { narrow?: boolean; children: ReactNode }) => (
  <div className={classes.pair} data-narrow={narrow || undefined}>
    {children}
  </div>
);
