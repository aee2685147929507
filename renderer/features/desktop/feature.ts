import type { MenuCommand } from '../../../shared/api/desktop.ts';
import type { Feature } from '../../app/features.ts';
import { language } from '../../ui/language.ts';
import { closeWorkspace, openWorkspaceFile } from '../workspace/actions.ts';

const MENU: Record<MenuCommand, () => unknown> = { openWorkspace: openWorkspaceFile, closeWorkspace };

window.keyrow?.onMenu((command) => MENU[command]());
window.keyrow?.setLanguage(language);

/** It shows nothing: the menus that it serves are the system's. */
export const feature: Feature = {};
