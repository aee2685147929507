import { ipcMain, type MessagePortMain } from 'electron';
import { CONNECT_CHANNEL } from '../../../shared/api/desktop.ts';
import type { Backend } from '../../api/backend.ts';
import { isOurPage } from './scheme.ts';

/** Gives the backend to our own page, over the port that it sends. There is one window, so a new page ends the last. */
export function serveIpc(backend: Backend): void {
  let hangUp: (() => void) | undefined;

  const attach = (port: MessagePortMain) => {
    const client = backend.connect((frame) => port.postMessage(frame));
    port.on('message', ({ data }) => client.receive(data));
    port.on('close', client.close);
    port.start();
    return () => {
      client.close();
      port.close();
    };
  };

  ipcMain.on(CONNECT_CHANNEL, ({ senderFrame, ports: [port] }) => {
    if (!port) return;
    if (senderFrame?.parent !== null || !isOurPage(senderFrame.url)) return port.close();
    hangUp?.();
    hangUp = attach(port);
  });
}
