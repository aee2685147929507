import { KeyrowError } from '../../shared/errors.ts';
import type { Host } from './host.ts';
import type { Workspace } from './workspace.ts';

/** The one workspace that a window has open. */
export class Session {
  readonly host: Host;
  #workspace: Workspace | undefined;

  constructor(host: Host) {
    this.host = host;
  }

  get workspace(): Workspace {
    if (!this.#workspace) throw new KeyrowError('invalid', 'No workspace is open.');
    return this.#workspace;
  }

  async close(): Promise<void> {
    await this.#workspace?.close();
    this.#workspace = undefined;
  }
}
