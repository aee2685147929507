import { TextInput } from '@mantine/core';
import { useState } from 'react';
import { type ServerForm, withUrl } from '../../../../shared/connection-form.ts';
import type { Side } from '../../../../shared/settings/mapping.ts';
import { notesOn, parseUrl, soleVariable } from '../../../../shared/settings/url.ts';
import { errorText, translated } from '../../../ui/translated.ts';
import { t } from '../text.ts';
import type { Part } from './fields.tsx';

/** A line of a .env, properties or YAML file, or a redis-cli command, is pasted as it is. */
const AROUND_URL =
  /^(?:(?:export )?[\w.-]+(?:\s*=\s*|: +)(?=["'$]|[\w+.:-]+:\/\/|[^;]*@)|redis-cli -u )?(["']?)(.*)\1$/s;

/** Spreads a URL over the other fields and then empties itself, so that its password does not stay on show. */
export function UrlField({ side, values, onChange }: Part<ServerForm> & { side: Side }) {
  const [state, setState] = useState<{ text: string; problem?: string; notes?: string[] }>({ text: '' });

  function apply(text: string) {
    try {
      const url = text.trim().replace(AROUND_URL, '$2');
      if (!url) return setState({ text: '', notes: state.notes });
      onChange(withUrl(values, side, url));
      setState({ text: '', notes: soleVariable(url) ? [] : notesOn(parseUrl(side, url)) });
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
      description={state.notes?.map(translated).join(' ')}
      inputWrapperOrder={['input', 'description', 'error']}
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
