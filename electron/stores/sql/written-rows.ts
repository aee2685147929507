import type { Row } from '../../model/mapping/shapes/shape.ts';
import type { RowWrite } from './row-write.ts';
import type { Query, Table } from './table.ts';

const isUpdate = ({ expect, set }: RowWrite) => expect !== null && set !== null;

/** Reads what writes need of their rows: of an update's, only the columns that are named; of any other, all. */
export class WrittenRows {
  /** Its positions hold for every row that is read. Those of updates end early. */
  readonly table: Table;
  readonly #named: Table;

  /** `others` are further columns to read. */
  constructor(table: Table, writes: RowWrite[], others: string[] = []) {
    const names = new Set(others);
    for (const { expect, set } of writes.filter(isUpdate)) {
      for (const cells of [expect, set]) for (const named of cells ?? []) names.add(named[0]);
    }
    const { columns } = table.info;
    this.#named = table.withColumns(columns.filter(({ name }) => names.has(name)));
    this.table = table.withColumns([...this.#named.columns, ...columns]);
  }

  async read(writes: RowWrite[], query: Query, lock?: string): Promise<(Row | null)[]> {
    const isShort = (write: RowWrite) => isUpdate(write) && this.#named.columns.length < this.table.columns.length;
    const ids = (wanted: boolean) => writes.filter((write) => isShort(write) === wanted).map(({ id }) => id);
    const short = (await this.#named.byIds(ids(true), query, lock)).values();
    const whole = (await this.table.byIds(ids(false), query, lock)).values();
    return writes.map((write) => (isShort(write) ? short : whole).next().value ?? null);
  }
}
