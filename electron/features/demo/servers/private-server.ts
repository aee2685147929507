import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { KeyrowError } from '../../../../shared/errors.ts';
import { msg } from '../../../../shared/messages/message.ts';
import type { User } from './install.ts';
import { endWithProcess, removeFolder, scratchFolder } from './scratch.ts';

export const LOOPBACK = '127.0.0.1';
const START_DEADLINE_MS = 120_000;
const PORT_ATTEMPTS = 5;

export async function freePort(): Promise<number> {
  const probe = createServer().listen(0, LOOPBACK);
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

interface Launch {
  program: string;
  args(server: PrivateServer): string[];
  /** What the program prints once it listens. Trusting its own word means that a stranger on the port is never touched. */
  ready: RegExp;
  /** Fills the scratch folder before the first start. */
  prepare?(folder: string): Promise<void>;
  user?: User;
  /** What to send in place of each signal, where the program reads them in its own way. */
  signals?: Record<'SIGKILL' | 'SIGTERM', NodeJS.Signals>;
}

/** A server of our own on a free loopback port, with its data in a scratch folder. Both go when this process ends. */
export class PrivateServer {
  readonly host = LOOPBACK;
  readonly folder = scratchFolder();
  port = 0;
  readonly #launch: Launch;
  #child: ChildProcess | undefined;

  private constructor(launch: Launch) {
    this.#launch = launch;
  }

  static async start(launch: Launch): Promise<PrivateServer> {
    const server = new PrivateServer(launch);
    try {
      await launch.prepare?.(server.folder);
      await server.#startOnFreePort();
      return server;
    } catch (error) {
      await server.stop();
      throw error;
    }
  }

  /** Ends the process and keeps its data. By default that is a crash; `SIGTERM` is a clean shutdown. */
  async kill(signal: 'SIGKILL' | 'SIGTERM' = 'SIGKILL'): Promise<void> {
    const child = this.#child;
    if (child?.kill(this.#launch.signals?.[signal] ?? signal)) await once(child, 'exit');
  }

  /** Kills the process, if it runs, and starts it again on the same port and data. */
  async restart(): Promise<void> {
    await this.kill();
    await this.#run();
  }

  async stop(): Promise<void> {
    await this.kill();
    removeFolder(this.folder);
  }

  /** Another process may take a free port before the server binds it. */
  async #startOnFreePort(): Promise<void> {
    for (let attempt = 1; ; attempt++) {
      this.port = await freePort();
      try {
        return await this.#run();
      } catch (error) {
        if (attempt === PORT_ATTEMPTS || !/already in use/i.test(String(error))) throw error;
      }
    }
  }

  async #run(): Promise<void> {
    const { program, args, ready, user } = this.#launch;
    const child = spawn(program, args(this), {
      ...user,
      cwd: this.folder,
      stdio: ['ignore', 'pipe', 'pipe'],
      windowsHide: true,
    });
    this.#child = child;
    endWithProcess(child);
    let output = '';
    const listening = new Promise<boolean>((resolve) => {
      const read = (text: Buffer) => {
        output = output.slice(-2000) + text;
        if (ready.test(output)) resolve(true);
      };
      child.stdout.on('data', read);
      child.stderr.on('data', read);
    });
    const gaveUp = Promise.race([once(child, 'close'), sleep(START_DEADLINE_MS, null, { ref: false })]);
    if (await Promise.race([listening, gaveUp.then(() => false)])) return;
    throw new KeyrowError('server', msg('tools.didNotStart', { program: basename(program), output: output.trim() }));
  }
}
