import { Menu, type MenuItemConstructorOptions, shell } from 'electron';
import { MENU_CHANNEL, type MenuCommand } from '../../../shared/api/desktop.ts';
import { say, standard } from './language.ts';
import { currentWindow, mayLeave } from './window.ts';

const tellPage = (command: MenuCommand) => () => currentWindow()?.webContents.send(MENU_CHANNEL, command);

async function reload(): Promise<void> {
  if (await mayLeave(currentWindow())) currentWindow()?.reload();
}

export function installMenu(logFile: string): void {
  const isMac = process.platform === 'darwin';
  const menus: MenuItemConstructorOptions[] = [
    {
      label: say('desktop.file'),
      submenu: [
        { label: say('desktop.openWorkspace'), accelerator: 'CmdOrCtrl+O', click: tellPage('openWorkspace') },
        { label: say('desktop.closeWorkspace'), accelerator: 'CmdOrCtrl+Shift+W', click: tellPage('closeWorkspace') },
        { type: 'separator' },
        standard(isMac ? 'close' : 'quit'),
      ],
    },
    // Without this one, copy and paste do nothing on macOS.
    standard('editMenu', ['undo', 'redo'], ['cut', 'copy', 'paste', 'selectAll']),
    {
      ...standard('viewMenu'),
      submenu: [
        { label: say('desktop.reload'), accelerator: 'CmdOrCtrl+R', click: reload },
        standard('toggleDevTools'),
        { type: 'separator' },
        ...(['resetZoom', 'zoomIn', 'zoomOut', 'togglefullscreen'] as const).map((role) => standard(role)),
      ],
    },
    standard('windowMenu', isMac ? ['minimize'] : ['minimize', 'close']),
    {
      ...standard('help'),
      submenu: [{ label: say('desktop.showLog'), click: () => shell.showItemInFolder(logFile) }, standard('about')],
    },
  ];
  const appMenu = standard('appMenu', ['about'], ['services'], ['hide', 'hideOthers', 'unhide'], ['quit']);
  Menu.setApplicationMenu(Menu.buildFromTemplate(isMac ? [appMenu, ...menus] : menus));
}
