import { KeyrowError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/message.ts';
import { NamedLock } from '../../stores/sql/named-lock.ts';
import { requireSql } from '../../workspace/mappings.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { feedNamed } from './feeds.ts';
import { Interruption } from './interruption.ts';
import { markRedis } from './redis-mark.ts';
import { type EngineSettings, SavedState } from './saved-state.ts';
import { digestOf } from './state-store.ts';
import { pause } from './waiting.ts';

const RETRY_MS = 250;
/** A holder that is just leaving, such as the same engine before its mapping was edited, is no reason to stand by. */
const GRACE_MS = 1000;

/**
 * Lock names are server-wide. Several caches may follow one table, and an address says little about which is which, so
 * the name of a lock for Redis includes the token that this Redis holds.
 */
async function lockName(workspace: Workspace, settings: EngineSettings): Promise<string> {
  const { id } = new SavedState(workspace, settings);
  return settings.truth === 'redis' ? id : digestOf(id, (await markRedis(workspace.redis)).sentinels[0]);
}

async function takeWithinGrace(lock: NamedLock): Promise<boolean> {
  for (let waitedMs = 0; waitedMs < GRACE_MS; waitedMs += RETRY_MS) {
    if (await lock.take()) return true;
    await pause(RETRY_MS);
  }
  return false;
}

/** The right to run an engine, which one process has at a time. A feed that shares its work needs no lock for it. */
export class Lease {
  readonly #lock: NamedLock | undefined;

  private constructor(lock?: NamedLock) {
    this.#lock = lock;
  }

  /** Ends the run with `standby` if another process has it. */
  static async take(workspace: Workspace, settings: EngineSettings): Promise<Lease> {
    if (feedNamed(settings.sync.feed).sharesWork) return new Lease();
    const lease = new Lease(new NamedLock(requireSql(workspace), await lockName(workspace, settings)));
    await lease.renew();
    return lease;
  }

  /** Takes the lock again if its connection ended, and says whether it had to. */
  async renew(): Promise<boolean> {
    if (!this.#lock || this.#lock.held) return false;
    if (await takeWithinGrace(this.#lock)) return true;
    throw new Interruption({ type: 'standby' });
  }

  /** Whether no other process can have run the engine since the last `renew`. It asks the server. */
  async isExclusive(): Promise<boolean> {
    return (await this.#lock?.isStillHeld()) ?? false;
  }

  /** Without the lock, another process may have saved newer values since this one read its own. */
  async confirm(): Promise<void> {
    if (!this.#lock || (await this.isExclusive())) return;
    throw new KeyrowError('conflict', msg('sync.lockLost'));
  }

  async release(): Promise<void> {
    await this.#lock?.release();
  }
}
