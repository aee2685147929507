import { Menu, type MenuItemConstructorOptions, shell } from 'electron';
import { MENU_CHANNEL, type MenuCommand } from '../../shared/api/desktop.ts';
import { currentWindow } from './window.ts';

const tellPage = (command: MenuCommand) => () => currentWindow()?.webContents.send(MENU_CHANNEL, command);

export function installMenu(logFile: string): void {
  const isMac = process.platform === 'darwin';
  const menus: MenuItemConstructorOptions[] = [
    {
      label: '&File',
      submenu: [
        { label: 'Open Workspace…', accelerator: 'CmdOrCtrl+O', click: tellPage('openWorkspace') },
        { label: 'Close Workspace', accelerator: 'CmdOrCtrl+Shift+W', click: tellPage('closeWorkspace') },
        { type: 'separator' },
        { role: isMac ? 'close' : 'quit' },
      ],
    },
    // Without this one, copy and paste do nothing on macOS.
    { role: 'editMenu' },
    { role: 'viewMenu' },
    { role: 'windowMenu' },
    { role: 'help', submenu: [{ label: 'Show Log', click: () => shell.showItemInFolder(logFile) }, { role: 'about' }] },
  ];
  Menu.setApplicationMenu(Menu.buildFromTemplate(isMac ? [{ role: 'appMenu' }, ...menus] : menus));
}
