import type { Duplex } from 'node:stream';
import type { AnyAuthMethod, Client, ServerHostKeyAlgorithm } from 'ssh2';
import { KeyrowError, messageOf, WordedError } from '../../../shared/errors.ts';
import { type Message, msg } from '../../../shared/messages/message.ts';
import { type Address, type HostPort, showAddress } from './address.ts';
import { bridge } from './bridge.ts';
import { cannotConnect, LoginError } from './failures.ts';
import { direct, type Route, within } from './route.ts';

export interface TunnelSettings {
  address: HostPort;
  username: string;
  password?: string;
  keys: { key: string; passphrase?: string }[];
  agent?: string;
  /** Types of the keys that this server is known by, so that it is asked for one of those. */
  knownKeyTypes: string[];
  /** Rejects unless the key is the server's. It is asked before any secret is sent. */
  checkHostKey(key: Buffer): Promise<void>;
}

/** A tunnel as plain data, for another thread. It trusts only the host key that the original accepted. */
export type TunnelCopy = Omit<TunnelSettings, 'checkHostKey'> & { hostKey: string | undefined };

function loginMethods({ username, password, keys, agent }: TunnelSettings): AnyAuthMethod[] {
  const methods: AnyAuthMethod[] = [];
  if (password !== undefined) {
    methods.push(
      { type: 'password', username, password },
      {
        type: 'keyboard-interactive',
        username,
        prompt: (_name, _instructions, _language, prompts, finish) => finish(prompts.map(() => password)),
      },
    );
  }
  if (agent) methods.push({ type: 'agent', username, agent });
  return [...methods, ...keys.map((key) => ({ type: 'publickey' as const, username, ...key }))];
}

const KEY_ALGORITHMS: ServerHostKeyAlgorithm[] = [
  'ssh-ed25519',
  'ecdsa-sha2-nistp256',
  'ecdsa-sha2-nistp384',
  'ecdsa-sha2-nistp521',
  'rsa-sha2-512',
  'rsa-sha2-256',
];

function keyAlgorithms(knownTypes: string[]): ServerHostKeyAlgorithm[] {
  const known = KEY_ALGORITHMS.filter((name) => knownTypes.includes(name.startsWith('rsa') ? 'ssh-rsa' : name));
  return [...new Set([...known, ...KEY_ALGORITHMS])];
}

/** An SSH connection that carries any number of streams. It opens no local port, and logs in again when it is lost. */
export class Tunnel implements Route {
  readonly via: HostPort;
  readonly #settings: TunnelSettings;
  readonly #server: Message;
  #client: Promise<Client> | undefined;
  #socket: Duplex | undefined;
  #acceptedKey: string | undefined;
  #closed = false;

  constructor(settings: TunnelSettings) {
    this.via = settings.address;
    this.#settings = settings;
    this.#server = msg('net.sshServer', { address: showAddress(settings.address) });
  }

  static from({ hostKey, ...settings }: TunnelCopy): Tunnel {
    const checkHostKey = async (key: Buffer) => {
      if (key.toString('base64') !== hostKey) throw new KeyrowError('refused', msg('net.hostKeyChanged'));
    };
    return new Tunnel({ ...settings, checkHostKey });
  }

  copy(): TunnelCopy {
    const { checkHostKey: _, ...settings } = this.#settings;
    return { ...settings, hostKey: this.#acceptedKey };
  }

  async dial(address: Address, timeoutMs: number): Promise<Duplex> {
    this.#client ??= this.#logIn(timeoutMs).catch((error) => {
      this.#client = undefined;
      throw cannotConnect(this.#server, error);
    });
    const client = await this.#client;
    const opening = new Promise<Duplex>((resolve, reject) => {
      const done = (error: Error | undefined, channel: Duplex) => (error ? reject(error) : resolve(channel));
      if ('path' in address) client.openssh_forwardOutStreamLocal(address.path, done);
      else client.forwardOut('127.0.0.1', 0, address.host, address.port, done);
    });
    const stream = bridge(opening).on('error', () => {});
    await within(timeoutMs, stream, opening).catch((cause) => {
      const reason = cause.reason === 1 ? msg('net.forwardingForbidden') : messageOf(cause).replace(/^.*failure: /, '');
      const message = msg('net.cannotReachFrom', { address: showAddress(address), server: this.#server, reason });
      throw new KeyrowError(cause.reason === 1 ? 'denied' : 'connection', message, { cause });
    });
    return stream;
  }

  close(): void {
    this.#closed = true;
    this.#socket?.destroy();
  }

  async #logIn(timeoutMs: number): Promise<Client> {
    const { address, username, checkHostKey, knownKeyTypes } = this.#settings;
    const client = new (await import('ssh2')).Client();
    const socket = await direct.dial(address, timeoutMs);
    this.#socket = socket;
    if (this.#closed) socket.destroy();
    const ready = new Promise<void>((resolve, reject) => {
      socket.once('close', () => reject(new WordedError(msg('net.hungUp'))));
      client.once('ready', resolve).on('error', (error) => {
        // An agent that is not running is no reason not to try the other ways.
        if (error.level === 'agent') return;
        const refusal = msg('net.sshServerAcceptsNoKey', { address: showAddress(address), username });
        reject(error.level === 'client-authentication' ? new LoginError('ssh.password', refusal) : error);
        socket.destroy();
      });
      client.connect({
        sock: socket,
        username,
        authHandler: loginMethods(this.#settings),
        algorithms: { serverHostKey: keyAlgorithms(knownKeyTypes) },
        hostVerifier: (key: Buffer, verify: (valid: boolean) => void) => {
          checkHostKey(key).then(() => {
            this.#acceptedKey = key.toString('base64');
            verify(true);
          }, reject);
        },
        keepaliveInterval: timeoutMs / 3,
        readyTimeout: 0,
      });
    });
    await within(timeoutMs, socket, ready);
    socket.once('close', () => {
      this.#client = undefined;
    });
    return client;
  }
}
