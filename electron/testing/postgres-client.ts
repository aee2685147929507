import pg from 'pg';
import { LOOPBACK } from '../features/demo/servers/private-server.ts';

const { BOOL, BYTEA, INT2, INT4, INT8, FLOAT4, FLOAT8 } = pg.types.builtins;
const bigInteger = (text: string) => (Number.isSafeInteger(Number(text)) ? Number(text) : text);
const types = {
  getTypeParser: (type) =>
    type === INT8
      ? bigInteger
      : [BOOL, BYTEA, INT2, INT4, FLOAT4, FLOAT8].includes(type)
        ? pg.types.getTypeParser(type)
        : String,
};

/** A plain client that answers as mysql2's does, and takes `?` for a value or a list of rows, so that one test can run on both. */
export async function connectPostgres(port: number, database: string) {
  const client = new pg.Client({ host: LOOPBACK, port, user: 'postgres', database, types }).on('error', () => {});
  await client.connect();
  return {
    async query(statement: string, values?: unknown[]) {
      const bound = [];
      const left = [...(values ?? [])];
      const hole = (value) =>
        Array.isArray(value?.[0]) ? value.map((row) => `(${row.map(hole)})`).join() : `$${bound.push(value)}`;
      const text = values ? statement.replaceAll('?', () => hole(left.shift())) : statement;
      const { rows } = [await client.query(text, bound)].flat().at(-1);
      return [rows];
    },
    end: () => client.end(),
    destroy: () => void client.connection.stream.destroy(),
  };
}
