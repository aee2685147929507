import { Changed } from '../../shared/changed.ts';
import { KeyrowError, messageOf } from '../../shared/errors.ts';
import { inTurn } from '../../shared/in-turn.ts';
import { msg } from '../../shared/messages/message.ts';
import type { WorkspaceState } from '../../shared/workspace-state.ts';
import type { Host } from './host.ts';
import { type OpenWorkspace, openWorkspace } from './open.ts';
import type { OpenOptions } from './questions.ts';
import { noteRecent } from './recent.ts';
import { watchWorkspace } from './watched.ts';

interface SessionOptions extends Omit<OpenOptions, 'host'> {
  /**
   * Runs when the session closes or moves to another file; unlike `onClose`, it outlasts a change of connections.
   * A workspace that has one is temporary, and is not listed as recent.
   */
  onLeave?: () => void | Promise<void>;
}

/** The one workspace that a window has open. */
export class Session {
  readonly host: Host;
  /** A file that could not be opened without a person. The start screen takes it up, once. */
  offered: string | undefined;
  readonly #changed = new Changed();
  readonly #turn = inTurn();
  #current: { workspace: OpenWorkspace; state: () => WorkspaceState; options: SessionOptions } | undefined;

  constructor(host: Host) {
    this.host = host;
  }

  get workspace(): OpenWorkspace {
    if (!this.#current) throw new KeyrowError('invalid', msg('workspace.noWorkspaceIsOpen'));
    return this.#current.workspace;
  }

  get state(): WorkspaceState | null {
    return this.#current?.state() ?? null;
  }

  follow(signal?: AbortSignal): AsyncGenerator<WorkspaceState | null> {
    return this.#changed.follow(() => this.state, signal);
  }

  /** If opening fails, the workspace that was open stays so. `connect` replaces the plain reading of the file. */
  open(path: string, options: SessionOptions = {}, connect = openWorkspace): Promise<OpenWorkspace> {
    return this.#turn(async () => {
      const same = this.#current?.workspace.path === path ? this.#current.options : undefined;
      const kept = { trust: options.trust ?? same?.trust, onLeave: options.onLeave ?? same?.onLeave };
      const workspace = await connect(path, { ...options, ...kept, host: this.host });
      const previous = this.#current;
      await previous?.workspace.close();
      this.#current = { workspace, state: watchWorkspace(workspace, () => this.#changed.notify()), options: kept };
      if (!kept.onLeave) await this.#noteRecent(this.#current.state());
      this.#changed.notify();
      if (previous?.options.onLeave !== kept.onLeave) await previous?.options.onLeave?.();
      return workspace;
    });
  }

  close(): Promise<void> {
    return this.#turn(async () => {
      const previous = this.#current;
      await previous?.workspace.close();
      if (previous && !previous.options.onLeave) await this.#noteRecent(previous.state());
      this.#current = undefined;
      this.#changed.notify();
      await previous?.options.onLeave?.();
    });
  }

  async #noteRecent({ path, name, color, redis, sql }: WorkspaceState): Promise<void> {
    const entry = { path, name, color, redis: redis.label, sql: sql?.label, openedAt: Date.now() };
    await noteRecent(this.host, entry).catch((error) => this.host.log(messageOf(error)));
  }
}
