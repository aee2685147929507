import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { run } from '../features/demo/servers/install.ts';
import { startPostgres } from '../features/demo/servers/postgres.ts';
import { LOOPBACK } from '../features/demo/servers/private-server.ts';
import { startSql } from '../features/demo/servers/sql.ts';

/**
 * Holds what the worker processes of one run share: the SQL servers and the build. Each is made when a test first asks
 * for it (see `shared-by-run.ts`), so a run of pure tests pays for neither.
 */
export default async function globalSetup() {
  const build = (part) => run(process.execPath, ['scripts/build.ts', part]);
  const makers = {
    sql: () => startSql(),
    postgres: () => startPostgres(),
    backend: () => build('backend'),
    renderer: () => build('renderer'),
  };
  const made = {};

  const server = createServer(async (request, response) => {
    const name = await text(request);
    made[name] ??= makers[name]();
    await made[name].then(
      (thing) => response.end(String(thing.port ?? '')),
      (error) => response.writeHead(500).end(String(error)),
    );
  }).listen(0, LOOPBACK);
  await once(server, 'listening');
  process.env.KEYROW_TEST_RUN = `http://${LOOPBACK}:${server.address().port}`;

  return async () => {
    server.close();
    for (const started of [made.sql, made.postgres]) {
      await started?.then(
        (sql) => sql.stop(),
        () => {},
      );
    }
  };
}
