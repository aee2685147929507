import { contextBridge, ipcRenderer } from 'electron';
import { CONNECT_CHANNEL, type DesktopBridge, LANGUAGE_CHANNEL, MENU_CHANNEL } from '../../../shared/api/desktop.ts';

// Each page has a channel of its own, so no reply to the page before a reload can be taken for one of its own.
const { port1: ours, port2: theirs } = new MessageChannel();

const bridge: DesktopBridge = {
  connect(onFrame) {
    ours.onmessage = ({ data }) => onFrame(data);
    ipcRenderer.postMessage(CONNECT_CHANNEL, null, [theirs]);
  },
  send: (frame) => ours.postMessage(frame),
  onMenu(listener) {
    ipcRenderer.on(MENU_CHANNEL, (_event, command) => listener(command));
  },
  setLanguage: (language) => ipcRenderer.send(LANGUAGE_CHANNEL, language),
};

contextBridge.exposeInMainWorld('keyrow', bridge);
