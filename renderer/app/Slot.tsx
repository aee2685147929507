import { Component, type ComponentType, createElement, type ReactNode } from 'react';
import { ErrorNote } from '../ui/states.tsx';
import { features, type SlotProps } from './features.ts';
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

/** Renders what every feature contributes to one place. */
export function Slot<Name extends keyof SlotProps>({ name, props }: { name: Name; props?: SlotProps[Name] }) {
  return features.map(({ slots }, place) => {
    const component: ComponentType<SlotProps[Name]> | undefined = slots?.[name];
    // biome-ignore lint/suspicious/noArrayIndexKey: the list of features never changes
    return component && <Boundary key={place}>{createElement(component, props)}</Boundary>;
  });
}
