import { setTimeout as sleep } from 'node:timers/promises';
import type { MetricSample, Metrics } from '../../../shared/api/overview.ts';
import type { Bytes } from '../../../shared/bytes.ts';
import { hasCode, wordingOf } from '../../../shared/errors.ts';
import { countKeys } from '../../stores/redis/key-count.ts';
import type { RedisStore } from '../../stores/redis/store.ts';

const EVERY_MS = 2000;
/** A rate needs two readings and a line two rates, so the first few come sooner. */
const AT_FIRST = { readings: 4, everyMs: 500 };
const KEPT_MS = 5 * 60_000;
const UNKNOWN = { hitRate: null, commandsPerSecond: null, evictionsPerSecond: null, memory: null, clients: null };

/** `INFO` of every master at one time. */
interface InfoSnapshot {
  at: number;
  nodes: Map<string, string>[];
}

const fieldsOf = (info: string) =>
  new Map(Array.from(info.matchAll(/^(\w+):(.*)$/gm), ([, name = '', value = '']) => [name, value]));
const total = ({ nodes }: InfoSnapshot, name: string): number =>
  nodes.reduce((sum, node) => sum + Number(node.get(name)), 0);
const known = (value: number): number | null => (Number.isFinite(value) && value >= 0 ? value : null);
const servers = ({ nodes }: InfoSnapshot): string => String(nodes.map((node) => node.get('run_id')).sort());

/** Rates cover the interval since `last`, not the server's life, and are unknown across a restart or a reset. */
function sampleOf(now: InfoSnapshot, last: InfoSnapshot | undefined): MetricSample {
  const grew = (name: string) =>
    (last && servers(last) === servers(now) ? known(total(now, name) - total(last, name)) : null) ?? Number.NaN;
  const seconds = (now.at - (last?.at ?? 0)) / 1000;
  return {
    at: now.at,
    hitRate: known(grew('keyspace_hits') / (grew('keyspace_hits') + grew('keyspace_misses'))),
    commandsPerSecond: known(grew('total_commands_processed') / seconds),
    evictionsPerSecond: known(grew('evicted_keys') / seconds),
    memory: known(total(now, 'used_memory')),
    clients: known(total(now, 'connected_clients')),
  };
}

export class MetricsSampler {
  readonly #redis: RedisStore;
  #samples: MetricSample[] = [];
  #last: InfoSnapshot | undefined;
  #disturbed = false;

  constructor(redis: RedisStore) {
    this.#redis = redis;
  }

  /** Redis counts a survey's lookups as hits, so the rates of an interval that holds some are left unknown. */
  disturb(): void {
    this.#disturbed = true;
  }

  async *follow(signal?: AbortSignal): AsyncGenerator<Metrics> {
    // What happened while nobody looked is a gap in the charts, not one long interval.
    if (this.#last && Date.now() - this.#last.at > 3 * EVERY_MS) this.#miss(this.#last.at + EVERY_MS);
    for (let readings = 1; !signal?.aborted; readings++) {
      yield await this.sample();
      await sleep(readings < AT_FIRST.readings ? AT_FIRST.everyMs : EVERY_MS, undefined, { signal }).catch(() => {});
    }
  }

  async sample(): Promise<Metrics> {
    const keys = await countKeys(this.#redis);
    try {
      const infos = await Promise.all((await this.#redis.masters()).map((node) => node.call<Bytes>('INFO')));
      const reading = { at: Date.now(), nodes: infos.map(fieldsOf) };
      this.#add(sampleOf(reading, this.#disturbed ? undefined : this.#last));
      this.#disturbed = false;
      this.#last = reading;
      const evictionPolicy = reading.nodes[0]?.get('maxmemory_policy');
      return { samples: this.#samples, keys, maxMemory: total(reading, 'maxmemory') || undefined, evictionPolicy };
    } catch (error) {
      this.#miss(Date.now());
      return { samples: this.#samples, keys, problem: { denied: hasCode(error, 'denied'), message: wordingOf(error) } };
    }
  }

  #miss(at: number): void {
    this.#last = undefined;
    this.#add({ at, ...UNKNOWN });
  }

  #add(sample: MetricSample): void {
    this.#samples = [...this.#samples.filter(({ at }) => at < sample.at && at > sample.at - KEPT_MS), sample];
  }
}
