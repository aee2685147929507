import type { Language } from '../language.ts';
import type { Frame } from './transport.ts';

/** What the desktop shell's preload gives the page, as `window.keyrow`. */
export interface DesktopBridge {
  /** Starts this page's connection, ending that of the page before it. */
  connect(onFrame: (frame: Frame) => void): void;
  send(frame: Frame): void;
  onMenu(listener: (command: MenuCommand) => void): void;
  /** For the menus, dialogs and notifications. */
  setLanguage(language: Language): void;
}

export const CONNECT_CHANNEL = 'keyrow:connect';
export const LANGUAGE_CHANNEL = 'keyrow:language';
export const MENU_CHANNEL = 'keyrow:menu';

/** Raised in the page before it is closed or reloaded. Cancelling it has the user asked first. */
export const LEAVING_EVENT = 'keyrow:leaving';

/** A menu item that the page carries out. */
export type MenuCommand = 'openWorkspace' | 'closeWorkspace';
