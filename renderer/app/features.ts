import type { LucideIcon } from 'lucide-react';
import type { ComponentType } from 'react';
import type { RecordView } from '../../shared/findings.ts';
import type { ScreenId } from './navigation.ts';

/** The places where a feature can put a component, and the props that it gets there. */
export interface SlotProps {
  /** Fills the window while no workspace is open. */
  start: object;
  topBar: object;
  /** Across the window, under the top bar. */
  banner: object;
  statusBar: object;
  /** In the side bar, under the screens. */
  sideBar: object;
  underMappings: object;
  compareToolbar: { mapping: string };
  /** Shown in Compare while the workspace has no mapping. */
  compareEmpty: object;
  underRecord: { record: RecordView };
  /** Always mounted, for dialogs. */
  overlay: object;
  /** For dialogs that need a workspace. Mounted anew each time that one is opened. */
  inWorkspace: object;
}

export interface Command {
  id: string;
  label: string;
  icon?: LucideIcon;
  /** Other words that find it. */
  keywords?: string;
  run(): void;
}

/** What `features/<name>/feature.tsx` exports as `feature`. */
export interface Feature {
  screen?: { id: ScreenId; component: ComponentType; badge?: ComponentType };
  /** Called each time that a workspace is opened. Returns its own clean-up. */
  follow?(): () => void;
  /** Called each time the palette opens. */
  commands?(): Command[];
  /** Asked before the open workspace is closed, reloaded or replaced. */
  mayClose?(): Promise<boolean>;
  slots?: { [Name in keyof SlotProps]?: ComponentType<SlotProps[Name]> };
}

export const features: Feature[] = [];

export function register(found: Feature[]): void {
  features.push(...found);
}

export function followWorkspace(): () => void {
  const cleanUps = features.map(({ follow }) => follow?.());
  return () => {
    for (const cleanUp of cleanUps) cleanUp?.();
  };
}

export async function mayCloseWorkspace(): Promise<boolean> {
  for (const { mayClose } of features) if (mayClose && !(await mayClose())) return false;
  return true;
}

export const screenOf = (id: ScreenId): Feature['screen'] => features.find(({ screen }) => screen?.id === id)?.screen;
