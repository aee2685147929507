import { randomInt } from 'node:crypto';
import { LAST_PLANTED_ID } from '../shop/sample-table.ts';
import type { ShopClients } from '../shop/shop.ts';

/** One thing that the shop's application does, again and again. */
export interface Actor {
  perSecond: number;
  act(clients: ShopClients): Promise<unknown>;
}

/** An id clear of the planted drift. */
export const someId = (last: number): number => randomInt(LAST_PLANTED_ID + 1, last + 1);

export async function readRow<Row>({ sql }: ShopClients, statement: string, id: number): Promise<Row | undefined> {
  return (await sql.query(statement, [id]))[0] as Row | undefined;
}
