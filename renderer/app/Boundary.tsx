import { Component, type ReactNode } from 'react';
import { ErrorNote } from '../ui/states.tsx';
import { t } from './text.ts';

/** Keeps a fault in one part of the window from blanking the rest. */
export class Boundary extends Component<{ children: ReactNode }, { error?: unknown }> {
  override state: { error?: unknown } = {};

  static getDerivedStateFromError = (error: unknown) => ({ error });

  override render() {
    const { error } = this.state;
    if (!error) return this.props.children;
    return <ErrorNote m="md" title={t('crashed')} error={error} onRetry={() => this.setState({ error: undefined })} />;
  }
}
