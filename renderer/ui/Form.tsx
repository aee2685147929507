import type { ComponentProps, SyntheticEvent } from 'react';

/** A form that the page submits itself, without leaving. */
export function Form({ onSubmit, ...form }: Omit<ComponentProps<'form'>, 'onSubmit'> & { onSubmit(): unknown }) {
  function submit(event: SyntheticEvent) {
    event.preventDefault();
    onSubmit();
  }
  return <form {...form} onSubmit={submit} />;
}
