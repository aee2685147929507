import { messageOf } from '../../../shared/errors.ts';
import { inTurn } from '../../../shared/in-turn.ts';
import { msg } from '../../../shared/messages/message.ts';
import { Journal } from '../../pipeline/history/journal.ts';
import type { Host } from '../../workspace/host.ts';
import type { BoundMapping } from '../../workspace/mappings.ts';

const RUN_LASTS_MS = 3_600_000;

/** Records what a saving engine removes, or changes on a guess. An hour's changes share one run in History. */
export class EngineHistory {
  readonly #host: Host;
  readonly #bound: BoundMapping;
  readonly #inTurn = inTurn();
  #run: { journal: Journal; timer: NodeJS.Timeout } | undefined;

  constructor(host: Host, bound: BoundMapping) {
    this.#host = host;
    this.#bound = bound;
  }

  /** Lends the journal to one batch at a time, so that its run cannot end under it. */
  record<Result>(write: (journal: Journal) => Promise<Result>): Promise<Result> {
    return this.#inTurn(async () => {
      this.#run ??= { journal: await this.#start(), timer: setTimeout(() => this.close(), RUN_LASTS_MS).unref() };
      return write(this.#run.journal);
    });
  }

  close(): Promise<void> {
    return this.#inTurn(async () => {
      const run = this.#run;
      this.#run = undefined;
      clearTimeout(run?.timer);
      await run?.journal.finish().catch((error) => this.#host.log(messageOf(error)));
    });
  }

  #start(): Promise<Journal> {
    const { mapping, table } = this.#bound;
    return Journal.start(this.#host, {
      title: msg('sync.engineOf', { mapping: mapping.name }),
      byEngine: true,
      targets: [{ side: 'sql', server: table.sql.label }],
      table: { name: table.info.name, idColumns: table.idColumns.map(({ name }) => name) },
    });
  }
}
