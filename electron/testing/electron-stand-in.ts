import assert from 'node:assert/strict';
import { EventEmitter } from 'node:events';
import { readFileSync } from 'node:fs';
import { createRequire, Module } from 'node:module';
import { isAbsolute, join } from 'node:path';
import { runInNewContext } from 'node:vm';
import { createORPCClient } from '@orpc/client';
import { createApiConnection } from '../../shared/api/transport.ts';

const PROCESS_EVENTS = ['uncaughtException', 'unhandledRejection'];

/** Using a member that the stand-in lacks is an error, not `undefined`. */
const strict = (name, members) =>
  new Proxy(members, {
    get(target, key) {
      if (typeof key === 'string' && !(key in target)) throw new Error(`The stand-in has no ${name}.${key}`);
      return target[key];
    },
  });

function cancellable(emitter, name, details = {}) {
  let prevented = false;
  emitter.emit(name, { ...details, preventDefault: () => (prevented = true) });
  return prevented;
}

/** A DOM port, as Electron hands it to the main process: silent until `start`. */
function mainPort(port) {
  const wrapped = Object.assign(new EventEmitter(), {
    start: () => port.on('message', (data) => wrapped.emit('message', { data })),
    postMessage: (data) => port.postMessage(data),
    close: () => port.close(),
  });
  port.on('close', () => wrapped.emit('close'));
  return wrapped;
}

/**
 * Runs the built main process in this one, against what it uses of Electron. It enforces the rules that the real one
 * punishes in silence: what comes before and after `ready`, what a sandboxed preload may use, and what would block the
 * main process. As in an unsigned app on macOS, every notification fails. It is no proof that the real one starts.
 */
export function launchOnStandIn(appPath: string, { hasLock = true, backend = 'gnome_libsecret', prefix = 'v11' } = {}) {
  const seen = {
    windows: [],
    notifications: [],
    questions: [],
    errors: [],
    schemes: [],
    ports: [],
    unsealed: [],
    reloads: 0,
    badge: 0,
    isFlashing: false,
    about: {},
    hasQuit: false,
  };
  const answers = { question: 0, path: undefined };
  const handlers = {};
  /** The page's `window`, as far as its events go. */
  const page = new EventTarget();
  let ready = false;
  const beforeReady =
    (name, call) =>
    (...args) => {
      assert(!ready, `${name} must come before ready`);
      return call(...args);
    };
  const afterReady =
    (name, call) =>
    (...args) => {
      assert(ready, `${name} must come after ready`);
      return call(...args);
    };
  const keep = (name) =>
    afterReady(name, (...args) => {
      assert(!handlers[name], `${name} must come once`);
      handlers[name] = args.at(-1);
    });

  const onWindow = (name, call) => async (window, options) => {
    if (seen.windows.includes(window)) return call(options);
    seen.errors.push(`${name} without a window blocks the main process on macOS`);
    return new Promise(() => {});
  };

  const listenersBefore = new Set(PROCESS_EVENTS.flatMap((name) => process.rawListeners(name)));
  const ownListeners = (name) => process.rawListeners(name).filter((listener) => !listenersBefore.has(listener));

  /** Has `error` go uncaught in the main process. */
  function raise(error) {
    const listeners = ownListeners('uncaughtException');
    if (listeners.length === 0) seen.errors.push("Electron's own error box blocks the main process");
    for (const listener of listeners) listener(error);
  }

  const app = Object.assign(new EventEmitter(), {
    setPath: beforeReady('setPath', (_name, path) => assert(isAbsolute(path))),
    setAppUserModelId() {},
    getPreferredSystemLanguages: () => ['en-US'],
    getAppPath: () => appPath,
    getVersion: () => require('./package.json').version,
    setAboutPanelOptions: (options) => (seen.about = options),
    setBadgeCount: afterReady('setBadgeCount', (count) => (seen.badge = count)),
    dock: undefined,
    requestSingleInstanceLock: () => hasLock,
    whenReady: () => new Promise(setImmediate).then(() => (ready = true)),
    quit() {
      seen.hasQuit ||=
        !cancellable(app, 'before-quit') && seen.windows.every((window) => !cancellable(window, 'close'));
      if (!seen.hasQuit) return;
      for (const name of PROCESS_EVENTS) for (const listener of ownListeners(name)) process.off(name, listener);
    },
    exit: (status) => seen.errors.push(`exit ${status}`),
  });
  const ipcMain = new EventEmitter();

  class BrowserWindow extends EventEmitter {
    static getAllWindows = () => seen.windows;
    webContents = Object.assign(new EventEmitter(), {
      setWindowOpenHandler: (handler) => (handlers.windowOpen = handler),
      executeJavaScript: async (code) => runInNewContext(code, { Event, dispatchEvent: page.dispatchEvent.bind(page) }),
    });

    constructor(options) {
      super();
      assert(ready, 'a window must come after ready');
      this.options = options;
      seen.windows.push(this);
      app.emit('browser-window-created', {}, this);
    }

    async loadURL(url) {
      assert(handlers.protocol && seen.schemes.some(({ scheme }) => url.startsWith(`${scheme}:`)), 'unserved scheme');
      this.url = url;
    }

    isMinimized = () => false;
    isDestroyed = () => !seen.windows.includes(this);
    close = () => cancellable(this, 'close') || seen.windows.splice(seen.windows.indexOf(this), 1);
    reload = () => seen.reloads++;
    flashFrame = (flag) => (seen.isFlashing = flag);
    show() {}
  }

  class Notification extends EventEmitter {
    static isSupported = () => true;
    constructor(options) {
      super();
      this.show = () => {
        seen.notifications.push(options);
        setImmediate(() => this.emit('failed', {}, 'The app is not signed'));
      };
    }
  }

  const modules = {
    app,
    ipcMain,
    nativeTheme: { shouldUseDarkColors: false },
    shell: { showItemInFolder: (path) => (seen.shownFile = path) },
    Menu: {
      buildFromTemplate: (template) => template,
      setApplicationMenu: afterReady('menu', (menu) => (handlers.menu = menu)),
    },
    protocol: {
      registerSchemesAsPrivileged: beforeReady('registerSchemesAsPrivileged', (schemes) => {
        assert.equal(seen.schemes.length, 0, 'schemes are registered once');
        seen.schemes = schemes;
      }),
      handle: keep('protocol'),
    },
    session: {
      defaultSession: {
        setPermissionRequestHandler: keep('permissionRequest'),
        setPermissionCheckHandler: keep('permissionCheck'),
      },
    },
    safeStorage: {
      ...(process.platform === 'linux' && { getSelectedStorageBackend: afterReady('safeStorage', () => backend) }),
      encryptStringAsync: afterReady('safeStorage', async (text) => Buffer.from(prefix + btoa(text))),
      decryptStringAsync: afterReady('safeStorage', async (sealed) => {
        assert(Buffer.isBuffer(sealed));
        seen.unsealed.push(atob(sealed.toString().slice(prefix.length)));
        return { shouldReEncrypt: false, result: seen.unsealed.at(-1) };
      }),
    },
    dialog: {
      showErrorBox: (_title, text) => seen.errors.push(text),
      showOpenDialog: onWindow('showOpenDialog', () => ({
        canceled: !answers.path,
        filePaths: answers.path ? [answers.path] : [],
      })),
      showMessageBox: onWindow('showMessageBox', (options) => {
        seen.questions.push(options);
        return { response: answers.question };
      }),
    },
  };
  const electron = { BrowserWindow, Notification };
  for (const [name, members] of Object.entries(modules)) electron[name] = strict(name, members);

  /** Runs the preload as a sandbox would, for a page in `senderFrame`, and gives what it exposed. */
  function loadPage(senderFrame = { parent: null, url: seen.windows[0].url }) {
    const [{ options, webContents }] = seen.windows;
    assert(isAbsolute(options.webPreferences.preload));
    const exposed = {};
    const ipcRenderer = Object.assign(new EventEmitter(), {
      send: (channel, ...args) => ipcMain.emit(channel, { senderFrame }, ...args),
      postMessage(channel, _message, ports) {
        seen.ports.push(...ports);
        ipcMain.emit(channel, { senderFrame, ports: ports.map(mainPort) });
      },
    });
    webContents.send = (channel, ...args) => ipcRenderer.emit(channel, { sender: ipcRenderer }, ...args);
    const contextBridge = { exposeInMainWorld: (name, value) => Object.assign(exposed, { [name]: value }) };
    const require = (name) => {
      assert.equal(name, 'electron', 'a sandboxed preload can load nothing else');
      return strict('electron', { contextBridge, ipcRenderer });
    };
    runInNewContext(readFileSync(options.webPreferences.preload, 'utf8'), { require, MessageChannel });
    return exposed;
  }

  const require = createRequire(join(appPath, 'package.json'));
  const main = require.resolve(`./${require('./package.json').main}`);
  const load = Module._load;
  Module._load = (name, ...rest) => (name === 'electron' ? strict('electron', electron) : load(name, ...rest));
  try {
    require(main);
  } finally {
    Module._load = load;
    delete require.cache[main];
  }
  return { app, seen, answers, handlers, page, loadPage, cancellable, raise };
}

/** The API, as a page gets it from what the preload exposed. */
export function apiOver(bridge) {
  const link = createApiConnection(bridge.send);
  bridge.connect(link.receive);
  return createORPCClient(link);
}
