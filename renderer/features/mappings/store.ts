import type { MappingSettings } from '../../../shared/settings/mapping.ts';
import { api } from '../../api/client.ts';
import { useParams } from '../../app/navigation.ts';
import { useOpenWorkspace, useWorkspace } from '../workspace/store.ts';

const opened = () => useWorkspace.getState().workspace;

export const hasSql = (): boolean => opened()?.sql !== undefined;
export const mappingNames = (): string[] => Object.keys(opened()?.mappings ?? {});
export const settingsOf = (name: string): MappingSettings | undefined => opened()?.mappings[name];

export const useHasSql = (): boolean => useOpenWorkspace().sql !== undefined;
export const useMappings = (): Record<string, MappingSettings> => useOpenWorkspace().mappings;

/** The mapping that Compare shows: the one asked for, or else the first. */
export function useCurrentMapping(): string | undefined {
  const names = Object.keys(useMappings());
  const wanted = useParams('compare').mapping;
  return names.find((name) => name === wanted) ?? names[0];
}

/** Saves some settings of a mapping, and keeps the rest. */
export async function changeMapping(name: string, changed: Partial<MappingSettings>): Promise<void> {
  const settings = settingsOf(name);
  if (settings) await api.mappings.save({ name, replaces: name, settings: { ...settings, ...changed } });
}
