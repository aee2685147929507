import { KafkaBroker } from '../../electron/testing/kafka-broker.ts';
import { feedBooks, kafkaBook, shapeBooks } from './books.ts';
import { Chance } from './chance.ts';
import { ROLL_BACK, tryEngines } from './engines.ts';
import { dealFaults } from './faults.ts';
import { FULL_DISK, tryManualRuns } from './manual.ts';
import { Rig, type Topology } from './rig.ts';

/** How often each fault comes, against the others. */
const ANYWHERE = {
  'kill Keyrow': 4,
  'kill MySQL': 1,
  'cut MySQL': 6,
  'stall MySQL': 4,
  'half-close MySQL': 4,
  'read-only MySQL': 2,
  maxmemory: 3,
};
const ONE_REDIS = { 'kill Redis': 2, 'cut Redis': 6, 'stall Redis': 4, 'half-close Redis': 4 };
const ENGINES = { ...ANYWHERE, deadlock: 3, 'second process takes over': 1, 'evict keys': 1, 'expire keys': 1 };
const MISHAPS = { 'hot row': 2, 'hold a parent': 2, 'undo beside an engine': 2, 'expire counts': 2 };
const LOSSES = { 'Redis comes back empty': 2, 'flush Redis': 2 };
const NETWORK = {
  'cut Redis': 3,
  'cut MySQL': 3,
  'half-close Redis': 2,
  'half-close MySQL': 2,
  'stall Redis': 1,
  'stall MySQL': 1,
};
const TIME_OUTS = { 'stall Redis past the time-out': 0, 'stall MySQL past the time-out': 0 };

const everyMapping = (trial: Trial, mostInARound?: number) =>
  tryEngines(trial, [...feedBooks(), ...shapeBooks()], { mostInARound, plantsDamage: true });

/** To keep the short run short, it tries the other shapes of record in one scenario only. */
const everyFeed = (trial: Trial) => (trial.isShort ? tryEngines(trial, feedBooks()) : everyMapping(trial));

async function kafkaFeed(trial: Trial) {
  const broker = await KafkaBroker.start();
  trial.rig.kafka = broker;
  trial.rig.world.onClose(() => broker.stop());
  await tryEngines(trial, [kafkaBook(broker.address, await broker.createTopic(2))]);
}

interface Scenario {
  topology: Topology;
  dialect?: 'postgres';
  shares: Record<string, number>;
  play(trial: Trial): Promise<void>;
}

export const SCENARIOS: Record<string, Scenario> = {
  engines: { topology: 'single', shares: { ...ENGINES, ...ONE_REDIS, ...TIME_OUTS, [ROLL_BACK]: 1 }, play: everyFeed },
  application: {
    topology: 'single',
    shares: { ...MISHAPS, ...LOSSES, 'kill Keyrow': 1, 'cut Redis': 1, 'cut MySQL': 1 },
    play: everyMapping,
  },
  postgres: {
    topology: 'single',
    dialect: 'postgres',
    shares: {
      ...ONE_REDIS,
      ...{ 'kill PostgreSQL': 2, 'cut PostgreSQL': 6, 'stall PostgreSQL': 4, 'half-close PostgreSQL': 4 },
      ...{ 'kill Keyrow': 4, 'second process takes over': 1, deadlock: 3, 'hot row': 1, maxmemory: 2, 'evict keys': 1 },
    },
    play: everyFeed,
  },
  network: { topology: 'single', shares: NETWORK, play: (trial) => everyMapping(trial, 20) },
  sentinel: {
    topology: 'sentinel',
    shares: { 'fail over': 2, 'drop Redis clients': 4, 'kill Keyrow': 2, 'cut MySQL': 3, maxmemory: 2 },
    play: everyFeed,
  },
  cluster: {
    topology: 'cluster',
    shares: {
      'move slots': 12,
      'drop Redis clients': 4,
      'kill Redis': 1,
      'kill Keyrow': 3,
      'cut MySQL': 3,
      'evict keys': 1,
    },
    play: everyFeed,
  },
  manual: {
    topology: 'single',
    shares: { ...ANYWHERE, ...ONE_REDIS, deadlock: 2, [FULL_DISK]: 6 },
    play: tryManualRuns,
  },
  kafka: {
    topology: 'single',
    shares: { ...ANYWHERE, ...ONE_REDIS, 'kill Keyrow': 1, 'kill Kafka': 1 },
    play: kafkaFeed,
  },
};

/** From this many faults on, a scenario includes the slow kinds. */
const LONG_RUN = 100;

export class Totals {
  passed = 0;
  failed = 0;
  readonly faults = new Map<string, number>();
  readonly notes = new Map<string, number>();
}

const add = (counts: Map<string, number>, name: string, count: number) =>
  counts.set(name, (counts.get(name) ?? 0) + count);

/** One scenario with one seed. The seed fixes the faults and the writes; how they interleave is up to the machine. */
export class Trial {
  readonly seed: string;
  readonly chance: Chance;
  readonly isShort: boolean;
  rig: Rig;
  readonly #scenario: Scenario;
  readonly #totals: Totals;
  readonly #deck: Generator<string>;
  #left: number;

  /** Without a number of `faults`, each kind comes once. `only` names the one kind to use. */
  constructor(name: string, { seed, faults, only }: { seed: string; faults?: number; only?: string }, totals: Totals) {
    this.#scenario = SCENARIOS[name];
    const shares = only ? { [only]: 1 } : this.#scenario.shares;
    if (only && !(only in this.#scenario.shares)) throw new Error(`The scenario ${name} has no fault "${only}".`);
    this.seed = `${name}, seed ${seed}`;
    this.chance = new Chance(this.seed);
    this.isShort = faults === undefined;
    this.#totals = totals;
    this.#left = faults ?? Object.values(shares).filter(Boolean).length;
    this.#deck = dealFaults(shares, new Chance(this.seed, 'faults'), this.#left >= LONG_RUN);
  }

  get wantsMore() {
    return this.#left > 0;
  }

  nextFault(): string {
    return this.#deck.next().value;
  }

  count(fault: string) {
    this.#left--;
    add(this.#totals.faults, fault, 1);
  }

  note(name: string, count: number) {
    add(this.#totals.notes, name, count);
  }

  /** Prints and counts one check, and says whether it passed. */
  verdict(title: string, problems: string[]) {
    const passed = problems.length === 0;
    this.#totals[passed ? 'passed' : 'failed']++;
    console.log([`${passed ? 'ok' : 'FAILED'} ${this.seed}: ${title}`, ...problems.slice(0, 30)].join('\n    '));
    return passed;
  }

  async run(program: string) {
    try {
      this.rig = await Rig.start(this.#scenario.topology, program, this.#scenario.dialect);
      await this.#scenario.play(this);
    } catch (error) {
      this.verdict('the harness', [error.stack]);
    } finally {
      await this.rig?.world.close();
    }
  }
}
