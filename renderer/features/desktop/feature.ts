import type { MenuCommand } from '../../../shared/api/desktop.ts';
import type { Feature } from '../../app/features.ts';
import { closeWorkspace, openWorkspaceFile } from '../workspace/actions.ts';

const MENU: Record<MenuCommand, () => unknown> = { openWorkspace: openWorkspaceFile, closeWorkspace };

window.keyrow?.onMenu((command) => MENU[command]());

/** It shows nothing: the menus that it serves are the system's. */
export const feature: Feature = {};
