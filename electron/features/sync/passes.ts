import type { EngineStatus, Hold } from '../../../shared/engines.ts';
import { KeyrowError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/message.ts';
import { preciseNow } from '../../pipeline/changes/precise-now.ts';
import { Journal } from '../../pipeline/history/journal.ts';
import type { RunHeader } from '../../pipeline/history/run-format.ts';
import type { Backlog, PassRequest, QueuedPass } from './backlog.ts';
import type { PassContext, RedisUncertainty, Release } from './holds.ts';
import { Interruption } from './interruption.ts';
import { type PassStep, passSteps } from './pass.ts';
import type { RunParts } from './run-parts.ts';
import type { Writer } from './writer.ts';

/** What passes need of their engine, which outlives a run. */
export interface PassOwner {
  release(): Release | undefined;
  releaseUsed(): void;
  /** A released pass is in History under this id. */
  recorded(run: string | undefined): void;
  /** A pass that the run did not finish, for the next run to make. */
  postpone(request: PassRequest): void;
}

interface Pass {
  request: QueuedPass;
  steps: AsyncGenerator<PassStep>;
  /** The one that stood when it began. */
  release: Release | undefined;
  /** Its verdict has been given. */
  allowed: boolean;
  records: number;
  progress: number;
}

function historyEntry({ bound, settings }: RunParts): Pick<RunHeader, 'title' | 'targets' | 'table'> {
  const { mapping, table, redis } = bound;
  const title = msg('sync.releasedPassOf', { mapping: mapping.name });
  const targets: RunHeader['targets'] =
    settings.truth === 'sql' ? [{ side: 'redis', server: redis.label }] : [{ side: 'sql', server: table.sql.label }];
  return { title, targets, table: { name: table.info.name, idColumns: table.idColumns.map(({ name }) => name) } };
}

/** The full passes of a run, one at a time: when each may write, and the History entry of one that was released. */
export class Passes {
  readonly #parts: RunParts;
  readonly #backlog: Backlog;
  readonly #writer: Writer;
  readonly #owner: PassOwner;
  readonly #signal: AbortSignal;
  /** The run's own, until a pass has looked. */
  #doubt: RedisUncertainty | undefined;
  #current: Pass | undefined;
  #releasedPassWritten = false;

  constructor(parts: RunParts, backlog: Backlog, writer: Writer, owner: PassOwner, signal: AbortSignal) {
    this.#parts = parts;
    this.#backlog = backlog;
    this.#writer = writer;
    this.#owner = owner;
    this.#signal = signal;
    this.#doubt = parts.doubt;
  }

  /** Since when changes have waited for the pass under way; infinite if none do. */
  get oldestAt(): number {
    const request = this.#current?.request;
    return request?.overdue ? request.at : Number.POSITIVE_INFINITY;
  }

  get progress(): EngineStatus['pass'] {
    const pass = this.#current;
    return pass && { reason: pass.request.reason, records: pass.records, progress: pass.progress };
  }

  get turn(): number | undefined {
    return this.#current?.request.turn;
  }

  /** Nothing may be written until a pass has looked. */
  get inDoubt(): boolean {
    const pass = this.#current;
    return Boolean(this.#doubt || this.#backlog.pass?.forgot || (pass?.request.forgot && !pass.allowed));
  }

  /** Takes the current or next pass one step on. False if there is none. */
  async advance(): Promise<boolean> {
    if (this.#current && this.#isOutdated(this.#current)) await this.#requeue();
    const isNew = !this.#current;
    const pass = this.#current ?? this.#begin();
    if (!pass) return false;
    let step: IteratorResult<PassStep>;
    try {
      if (isNew) await this.#awaitCause();
      step = await pass.steps.next();
      if (!step.done && step.value.type === 'verdict') await this.#judge(pass, step.value.hold, step.value.isReleased);
    } catch (error) {
      await this.#requeue();
      throw error;
    }
    if (step.done) this.#end();
    else if (step.value.type === 'work') {
      const { work, records, progress } = step.value;
      const [{ turn }, at] = [pass.request, preciseNow()];
      Object.assign(pass, { records, progress });
      await this.#writer.write(work.map(({ ref, causes }) => ({ ref, causes, turn, at })));
    }
    return true;
  }

  /** Closes the History entry once the released pass, and whatever it had to put off, is written. */
  async settle(): Promise<void> {
    if (this.#releasedPassWritten) await this.#closeJournal();
  }

  /** Hands an unfinished pass on to the next run. */
  async close(): Promise<void> {
    await this.#requeue();
    const request = this.#backlog.takePass();
    if (request) this.#owner.postpone(request);
    await this.#closeJournal();
  }

  /** A survey checks a release as it goes, so one that is given meanwhile needs a new survey. */
  #isOutdated({ allowed, release }: Pass): boolean {
    return allowed ? Boolean(this.#backlog.pass?.forgot) : release !== this.#owner.release();
  }

  #begin(): Pass | undefined {
    const request = this.#backlog.takePass();
    if (!request) return undefined;
    const { settings, passSource, bound } = this.#parts;
    const passContext = (): PassContext => ({
      settings,
      doubt: this.#doubt ?? (request.forgot ? 'forgot' : undefined),
      // A TRUNCATE that was heard of during the survey explains what the survey found.
      truncated: request.truncated || this.#backlog.pass?.truncated,
    });
    const release = this.#owner.release();
    const steps = passSteps(passSource(this.#doubt !== undefined), passContext, release, bound.batchSize, this.#signal);
    this.#current = { request, steps, release, allowed: false, records: 0, progress: 0 };
    return this.#current;
  }

  /** A pass makes up for commits that the log has shown, so it must be able to see them. */
  async #awaitCause(): Promise<void> {
    const { feed, bound } = this.#parts;
    if (feed.followsLog !== true || (await bound.table.sql.changeLog.awaitCommits())) return;
    throw new KeyrowError('connection', msg('sync.commitNotVisible'));
  }

  async #judge(pass: Pass, hold: Hold | undefined, isReleased: boolean): Promise<void> {
    const { checkpointer, workspace } = this.#parts;
    // A survey of a Redis that was reset meanwhile proves nothing.
    await checkpointer.confirmRedis();
    if (hold && !isReleased) throw new Interruption({ type: 'held', hold });
    if (hold) this.#writer.journal ??= await Journal.start(workspace.host, historyEntry(this.#parts));
    // A later run may finish a harmless pass without asking, but not a released one.
    else if (this.#doubt) await checkpointer.dropPosition();
    this.#doubt = undefined;
    pass.allowed = true;
  }

  #end(): void {
    this.#current = undefined;
    if (this.#writer.journal) this.#owner.releaseUsed();
    this.#backlog.mark().waiters.push((written) => {
      this.#releasedPassWritten = written && this.#writer.journal !== undefined;
    });
  }

  async #requeue(): Promise<void> {
    const pass = this.#current;
    if (!pass) return;
    this.#current = undefined;
    this.#backlog.requestPass(pass.request, pass.request);
    await pass.steps.return(undefined).catch(() => {});
  }

  async #closeJournal(): Promise<void> {
    const { journal } = this.#writer;
    this.#writer.journal = undefined;
    this.#releasedPassWritten = false;
    if (journal) this.#owner.recorded((await journal.finish()) ?? undefined);
  }
}
