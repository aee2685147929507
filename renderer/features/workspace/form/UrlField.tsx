import { TextInput } from '@mantine/core';
import { useState } from 'react';
import { type ServerForm, withUrl } from '../../../../shared/connection-form.ts';
import type { Side } from '../../../../shared/settings/mapping.ts';
import { errorText } from '../../../ui/translated.ts';
import { t } from '../text.ts';
import type { Part } from './fields.tsx';

/** Spreads a URL over the other fields and then empties itself, so that its password does not stay on show. */
export function UrlField({ side, values, onChange }: Part<ServerForm> & { side: Side }) {
  const [state, setState] = useState<{ text: string; problem?: string }>({ text: '' });

  function apply(text: string) {
    try {
      // A line from a .env file, or a redis-cli command, is pasted as it is.
      const url = text.trim().replace(/^(?:(?:export )?\w+=|redis-cli -u )?(["']?)(.*)\1$/s, '$2');
      if (url) onChange(withUrl(values, side, url));
      setState({ text: '' });
    } catch (error) {
      setState({ text, problem: errorText(error) });
    }
  }

  return (
    <TextInput
      aria-label={t('form.url')}
      placeholder={t(`form.urlHints.${side}`)}
      autoComplete="off"
      spellCheck={false}
      ref={(input) => input?.setCustomValidity(state.problem ?? '')}
      value={state.text}
      error={state.problem}
      onChange={({ target, nativeEvent }) => {
        const pasted = nativeEvent instanceof InputEvent && nativeEvent.inputType === 'insertFromPaste';
        if (pasted) apply(target.value);
        else setState({ text: target.value });
      }}
      onBlur={() => apply(state.text)}
      onKeyDown={(event) => {
        if (event.key !== 'Enter' || !state.text) return;
        event.preventDefault();
        apply(state.text);
      }}
    />
  );
}
