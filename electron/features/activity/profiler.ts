import type { Bytes } from '../../../shared/bytes.ts';
import { Changed } from '../../../shared/changed.ts';
import { showCommand } from '../../../shared/console/secrets.ts';
import { wordingOf } from '../../../shared/errors.ts';
import type { ProfiledClient, ProfiledStep, ProfileState } from '../../../shared/profile.ts';
import type { RedisNode, RedisStore } from '../../stores/redis/store.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { ActivityStream } from './live.ts';
import { monitor, OwnClients } from './monitor.ts';
import type { LacksTtl } from './races/expiry-order.ts';
import { RaceFinder } from './races/finder.ts';
import { type Step, StepGrouper } from './steps.ts';
import { Tail } from './tail.ts';

const KEPT_STEPS = 20_000;
const LISTED_STEPS = 1000;
const KEPT_INSIDE = 50;
const COUNTED_CLIENTS = 10_000;
const LISTED_CLIENTS = 100;
const SHOWN = 300;
const QUIET_MS = 300;
const LIST_CLIENTS_EVERY_MS = 5000;
const TTL_QUESTIONS = 1000;

/** One run of `MONITOR` on every master, for the workspace's database. */
class Profile {
  readonly own = new OwnClients();
  readonly #progress: Omit<ProfileState, 'clients' | 'races'>;
  readonly #steps = new Tail<Step>(KEPT_STEPS);
  readonly #clients = new Map<string, Map<string, number>>();
  readonly #finder: RaceFinder;
  readonly #cleanUps: (() => void)[] = [];
  readonly #onChange: (step?: Step) => void;
  #ttlQuestions = 0;

  constructor(seconds: number, onChange: (step?: Step) => void) {
    const startedAt = Date.now();
    this.#progress = { phase: 'running', startedAt, endsAt: startedAt + seconds * 1000, commands: 0, unjudged: 0 };
    this.#onChange = onChange;
    this.#finder = new RaceFinder(this.own, () => onChange());
    const timer = setTimeout(() => this.stop(), seconds * 1000);
    this.#cleanUps.push(() => clearTimeout(timer));
  }

  async start(redis: RedisStore): Promise<void> {
    try {
      for (const node of await redis.masters()) await this.#listen(node, redis.db);
    } catch (error) {
      this.stop(error);
      throw error;
    }
  }

  stop(error?: unknown): void {
    if (this.#progress.phase === 'running') {
      const outcome = error ? { phase: 'failed', error: wordingOf(error) } : { phase: 'done' };
      Object.assign(this.#progress, outcome, { endsAt: Date.now() });
    }
    for (const cleanUp of this.#cleanUps.splice(0)) cleanUp();
    this.#onChange();
  }

  get state(): ProfileState {
    const clients = Array.from(this.#clients, ([address, counts]): ProfiledClient => {
      const names = Array.from(counts, ([name, count]) => ({ name, count })).sort((a, b) => b.count - a.count);
      const commands = names.reduce((sum, { count }) => sum + count, 0);
      return { address, own: this.own.has(address), commands, top: names.slice(0, 3) };
    });
    clients.sort((one, other) => other.commands - one.commands);
    return { ...this.#progress, clients: clients.slice(0, LISTED_CLIENTS), races: this.#finder.races };
  }

  stepsOf(client: string | undefined): ProfiledStep[] {
    const { entries } = this.#steps.read(0, LISTED_STEPS, (step) => client === undefined || step.client === client);
    return entries.map(({ id, kind, head, commands }) => ({
      id,
      at: head.at,
      client: head.client,
      own: this.own.has(head.client),
      text: showCommand(head.words, SHOWN),
      inside: kind === 'command' ? [] : commands.map(({ words }) => showCommand(words, SHOWN)),
    }));
  }

  async #listen(node: RedisNode, db: number): Promise<void> {
    await this.own.list(node);
    const detect = this.#finder.detector(this.#lacksTtl(node));
    const grouper = new StepGrouper((step) => {
      if (step.client.startsWith('unix:')) this.#progress.unjudged++;
      else detect(step);
      this.#record(step);
    });
    const quiet = setTimeout(() => grouper.flush(), QUIET_MS);
    const stop = await monitor(node, {
      line: (line) => {
        this.own.follow(line);
        if (line.db !== db) return;
        this.#progress.commands++;
        grouper.add(line);
        if (line.client === 'lua' || line.name.includes('EVAL') || line.name.startsWith('FCALL')) quiet.refresh();
      },
      failed: (error) => this.stop(error),
    });
    const listing = setInterval(() => this.own.list(node), LIST_CLIENTS_EVERY_MS);
    this.#cleanUps.push(
      stop,
      () => clearInterval(listing),
      () => grouper.flush(),
    );
    if (this.#progress.phase !== 'running') this.stop();
  }

  #record(step: Step): void {
    this.#steps.add(
      step.commands.length > KEPT_INSIDE ? { ...step, commands: step.commands.slice(0, KEPT_INSIDE) } : step,
    );
    if (!this.#clients.has(step.client) && this.#clients.size < COUNTED_CLIENTS)
      this.#clients.set(step.client, new Map());
    const counts = this.#clients.get(step.client);
    const lines = step.kind === 'command' ? 1 : step.commands.length + (step.kind === 'script' ? 1 : 2);
    counts?.set(step.head.name, (counts.get(step.head.name) ?? 0) + lines);
    this.#onChange(step);
  }

  #lacksTtl(node: RedisNode): LacksTtl {
    return async (key: Bytes) =>
      this.#ttlQuestions++ < TTL_QUESTIONS && (await node.call('PTTL', key).catch(() => null)) === '-1';
  }
}

const IDLE: ProfileState = { phase: 'idle', startedAt: 0, endsAt: 0, commands: 0, clients: [], races: [], unjudged: 0 };

/** The workspace's latest profile. It runs only when asked, and outlives the page until its time is up. */
export function createProfiler(workspace: Workspace, live: Pick<ActivityStream, 'addStep'>) {
  const changed = new Changed();
  let profile: Profile | undefined;
  workspace.onClose(() => profile?.stop());
  return {
    async start(seconds: number): Promise<void> {
      profile?.stop();
      const started: Profile = new Profile(seconds, (step) => {
        if (step) live.addStep(step, started.own.has(step.client));
        changed.notify();
      });
      profile = started;
      await profile.start(workspace.redis);
      changed.notify();
    },
    stop: () => profile?.stop(),
    stepsOf: (client: string | undefined) => profile?.stepsOf(client) ?? [],
    follow: (signal?: AbortSignal) => changed.follow(() => profile?.state ?? IDLE, signal),
  };
}
