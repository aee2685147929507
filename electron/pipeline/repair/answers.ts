import { inBatches } from '../../../shared/batches.ts';
import { utf8 } from '../../../shared/bytes.ts';
import { ANSWERS, type Answer } from '../../../shared/engines.ts';
import { hasCode } from '../../../shared/errors.ts';
import { type RecordRef, refId } from '../../../shared/findings.ts';
import type { MappingSettings } from '../../../shared/settings/mapping.ts';
import type { Database } from '../../stores/sql/database.ts';
import { StateRows } from '../../stores/sql/engine-state.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { Change } from '../history/change.ts';
import { RecordChange } from '../history/record-change.ts';
import { digest } from './state-format.ts';

const OPEN = utf8('open');
const BATCH = 1000;

const idOf = (ref: RecordRef) => digest(refId(ref));

/** Where an engine's questions about parked records are answered. It is in SQL, so any process can answer at any time. */
export class Answers {
  readonly #rows: StateRows;

  constructor(sql: Database, { table, key, member }: MappingSettings) {
    this.#rows = new StateRows(sql, digest(JSON.stringify([table, key, member])), 'answer');
  }

  /** Voids any earlier answer. */
  ask(refs: RecordRef[]): Promise<void> {
    return this.#rows.put(refs.map((ref) => [idOf(ref), OPEN]));
  }

  /** Records that have no question are passed over. */
  async give(refs: RecordRef[], answer: Answer): Promise<void> {
    for (const ids of inBatches(refs.map(idOf), BATCH)) {
      await this.#rows.put([...(await this.#rows.read(ids)).keys()].map((id) => [id, utf8(answer)]));
    }
  }

  async read(refs: RecordRef[]): Promise<(Answer | undefined)[]> {
    const ids = refs.map(idOf);
    const texts = await this.#rows.read(ids);
    return ids.map((id) => ANSWERS.find((answer) => answer === texts.get(id)));
  }

  close(refs: RecordRef[]): Promise<void> {
    return this.#rows.remove(refs.map(idOf));
  }
}

/** A key that was copied from its row descends from it. An engine that hears no events could not tell. */
export async function answerByCopying({ sql }: Workspace, made: Change[]): Promise<void> {
  const copies = made.filter((change) => change instanceof RecordChange).filter(({ action }) => action === 'write');
  const settings = copies[0]?.mapping.settings;
  if (!sql || sql.readOnly || settings?.truth !== 'redis' || !settings.sync) return;
  const refs = copies.map(({ states }) => states.ref);
  await new Answers(sql, settings).give(refs, 'save').catch((error) => {
    if (!hasCode(error, 'denied')) throw error;
  });
}
