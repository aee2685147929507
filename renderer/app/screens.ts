import {
  Activity,
  GitCompareArrows,
  History,
  KeyRound,
  LayoutDashboard,
  type LucideIcon,
  RefreshCw,
  SquareTerminal,
  Table2,
} from 'lucide-react';
import { screenOf } from './features.ts';
import type { ScreenId } from './navigation.ts';
import { t } from './text.ts';

const ORDER: [ScreenId, LucideIcon][] = [
  ['overview', LayoutDashboard],
  ['keys', KeyRound],
  ['tables', Table2],
  ['compare', GitCompareArrows],
  ['sync', RefreshCw],
  ['activity', Activity],
  ['console', SquareTerminal],
  ['history', History],
];

/** The screens that features contribute, in the side bar's order. */
export const listScreens = () =>
  ORDER.flatMap(([id, icon]) => {
    const screen = screenOf(id);
    return screen ? [{ ...screen, icon, label: t(`screens.${id}`) }] : [];
  });
