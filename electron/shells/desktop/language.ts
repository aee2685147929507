import { app, ipcMain, type MenuItemConstructorOptions } from 'electron';
import { LANGUAGE_CHANNEL } from '../../../shared/api/desktop.ts';
import { type Language, languageOf } from '../../../shared/language.ts';
import { type Message, render, speaker } from '../../../shared/messages/message.ts';
import { koreanRoles } from './roles.ko.ts';

let ofPage: Language | undefined;

/** The page remembers the user's choice. Until it has loaded, the system decides. */
const language = () => ofPage ?? languageOf(app.getPreferredSystemLanguages());

export function followPageLanguage(onChange: () => void): void {
  ipcMain.on(LANGUAGE_CHANNEL, (_event, tag) => {
    const before = language();
    ofPage = languageOf([String(tag)]);
    if (ofPage !== before) onChange();
  });
}

export const say: ReturnType<typeof speaker> = (id, ...values) => speaker(language())(id, ...values);

export const translated = (message: Message): string => render(message, language());

type Role = keyof typeof koreanRoles;

/** A standard item or menu. In English, Electron names and fills it. `groups` are its items in Korean. */
export function standard(role: Role, ...groups: Role[][]): MenuItemConstructorOptions {
  if (language() === 'en') return { role };
  const submenu = groups.flatMap((group) => [{ type: 'separator' as const }, ...group.map((item) => standard(item))]);
  return { role, label: koreanRoles[role], ...(groups.length > 0 && { submenu: submenu.slice(1) }) };
}
