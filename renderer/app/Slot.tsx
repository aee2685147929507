import { type ComponentType, createElement } from 'react';
import { Boundary } from './Boundary.tsx';
import { features, type SlotProps } from './features.ts';

/** Renders what every feature contributes to one place. */
export function Slot<Name extends keyof SlotProps>({ name, props }: { name: Name; props?: SlotProps[Name] }) {
  return features.map(({ slots }, place) => {
    const component: ComponentType<SlotProps[Name]> | undefined = slots?.[name];
    // biome-ignore lint/suspicious/noArrayIndexKey: the list of features never changes
    return component && <Boundary key={place}>{createElement(component, props)}</Boundary>;
  });
}
