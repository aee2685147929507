import type { EngineStatus, Hold } from '../../shared/engines.ts';
import { Journal } from '../history/journal.ts';
import type { Backlog, QueuedPass } from './backlog.ts';
import type { Footing } from './footing.ts';
import type { Circumstances } from './holds.ts';
import { type Intent, Interruption } from './intent.ts';
import { type PassStep, passSteps } from './pass.ts';
import type { Writer } from './writer.ts';

interface Pass {
  request: QueuedPass;
  steps: AsyncGenerator<PassStep>;
  /** Its verdict has been given. */
  allowed: boolean;
  records: number;
  progress: number;
}

/** The full passes of a run, one at a time: when each may write, and the History entry of one that was released. */
export class Passes {
  readonly #footing: Footing;
  readonly #backlog: Backlog;
  readonly #writer: Writer;
  readonly #intent: Intent;
  readonly #signal: AbortSignal;
  #current: Pass | undefined;
  #releasedPassWritten = false;

  constructor(footing: Footing, backlog: Backlog, writer: Writer, intent: Intent, signal: AbortSignal) {
    this.#footing = footing;
    this.#backlog = backlog;
    this.#writer = writer;
    this.#intent = intent;
    this.#signal = signal;
    if (intent.pass) backlog.requestPass(intent.pass);
    if (footing.passReason) backlog.requestPass({ reason: footing.passReason });
    intent.pass = undefined;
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
    return Boolean(this.#footing.doubt || this.#backlog.pass?.forgot || (pass?.request.forgot && !pass.allowed));
  }

  /** Takes the current or next pass one step on. False if there is none. */
  async advance(): Promise<boolean> {
    if (this.#current?.allowed && this.#backlog.pass?.forgot) await this.#requeue();
    const pass = this.#current ?? this.#begin();
    if (!pass) return false;
    let step: IteratorResult<PassStep>;
    try {
      step = await pass.steps.next();
      if (!step.done && step.value.type === 'verdict') await this.#judge(pass, step.value.hold);
    } catch (error) {
      await this.#requeue();
      throw error;
    }
    if (step.done) this.#end();
    else if (step.value.type === 'work') {
      const { work, records, progress } = step.value;
      const { turn, at } = pass.request;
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
    const { reason, truncated, forgot } = this.#backlog.takePass() ?? {};
    if (reason) this.#intent.pass = { reason, truncated, forgot };
    await this.#closeJournal();
  }

  #begin(): Pass | undefined {
    const request = this.#backlog.takePass();
    if (!request) return undefined;
    const footing = this.#footing;
    const circumstances = (): Circumstances => ({
      settings: footing.settings,
      doubt: footing.doubt ?? (request.forgot ? 'forgot' : undefined),
      // A TRUNCATE that was heard of during the survey explains what the survey found.
      truncated: request.truncated || this.#backlog.pass?.truncated,
    });
    const steps = passSteps(footing.passSource(), circumstances, this.#signal);
    this.#current = { request, steps, allowed: false, records: 0, progress: 0 };
    return this.#current;
  }

  async #judge(pass: Pass, hold: Hold | undefined): Promise<void> {
    const { release } = this.#intent;
    // A survey of a Redis that was reset meanwhile proves nothing.
    await this.#footing.confirmRedis();
    if (hold && release !== 'any' && release !== hold.cause) throw new Interruption({ why: 'held', hold });
    if (hold) this.#writer.journal ??= await Journal.start(this.#footing.workspace.host, this.#footing.historyEntry());
    await this.#footing.trust({ forGood: !hold });
    pass.allowed = true;
  }

  #end(): void {
    this.#current = undefined;
    if (this.#writer.journal) this.#intent.release = undefined;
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
    if (journal) this.#intent.releasedRun = (await journal.finish()) ?? undefined;
  }
}
