import { chown, readFile, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'vitest';
import { makeCertificates } from '../../../testing/certificates.ts';
import { lines } from '../../../testing/engines.ts';
import { startSshd } from '../../../testing/sshd.ts';
import { postgresTest as test } from '../../../testing/test.ts';
import { openWorkspace } from '../../../workspace/open.ts';

async function connect(world, sql) {
  const workspace = await openWorkspace(await world.writeConfig({}, { sql }), { host: world.host, trust: true });
  world.onClose(() => workspace.close());
  return workspace.sql;
}

const isEncrypted = async (sql) =>
  (await sql.rows('SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()'))[0][0] === '1';

test('a login says what is wrong, and TLS is verified unless the URL only prefers it', async ({ makeWorld }) => {
  const world = await makeWorld({ sqlArgs: [] });
  const { sqlUrl } = world;
  expect(await isEncrypted(await connect(world, `${sqlUrl}?sslmode=prefer`))).toBe(false);
  await expect(connect(world, `${sqlUrl}?sslmode=require`)).rejects.toThrow(/TLS/);
  await expect(connect(world, `${sqlUrl}_gone`)).rejects.toThrow(/PostgreSQL at .* has no database/);

  const { ca, server } = await makeCertificates('IP:127.0.0.1');
  const [folder] = await lines(world, 'SHOW data_directory');
  // The server runs as another user, and reads only a key that it owns.
  const { uid, gid } = await stat(folder);
  const put = async (name, text) => {
    await writeFile(join(folder, name), text, { mode: 0o600 });
    await chown(join(folder, name), uid, gid);
  };
  await put('server.crt', await readFile(server.cert, 'utf8'));
  await put('server.key', await readFile(server.key, 'utf8'));
  await put('pg_hba.conf', 'local all all trust\nhostssl all all 127.0.0.1/32 scram-sha-256');
  await world.query("ALTER ROLE postgres PASSWORD 'sesame'");
  await world.query('ALTER SYSTEM SET ssl = on');
  await world.query('SELECT pg_reload_conf()');
  await expect.poll(() => connect(world, sqlUrl).catch(String)).toMatch(/only TLS/);

  const login = (password) => sqlUrl.replace('@', `:${password}@`);
  await expect(connect(world, `${login('sesame')}?sslmode=require`)).rejects.toThrow(/not signed/);
  const trusted = `?sslmode=verify-full&sslrootcert=${ca}`;
  for (const url of [sqlUrl, login('wrong')]) await expect(connect(world, url + trusted)).rejects.toThrow(/password/);
  await expect(connect(world, { url: login('sesame'), tls: { ca, servername: 'other' } })).rejects.toThrow(
    /another name/,
  );
  expect(await isEncrypted(await connect(world, login('sesame') + trusted))).toBe(true);
  const { settings } = await startSshd(world);
  expect(await isEncrypted(await connect(world, { url: login('sesame') + trusted, ssh: settings }))).toBe(true);

  const [sockets] = await lines(world, 'SHOW unix_socket_directories');
  const local = await connect(world, `postgres://postgres@/${world.database}?host=${sockets}&port=${world.sqlPort}`);
  expect(await local.rows('SELECT inet_server_addr()')).toEqual([[null]]);
});

test('a read-only workspace sends no write, and a connection that is ended is replaced', async ({ world }) => {
  await world.query('CREATE TABLE t (id int)');
  const sql = await connect(world, { url: world.sqlUrl, readOnly: true });
  await expect(sql.transaction('write', async () => {})).rejects.toMatchObject({ code: 'refused' });
  await expect(sql.rows('WITH gone AS (DELETE FROM t) SELECT 1')).rejects.toMatchObject({ code: 'refused' });
  await expect(sql.rows('SELECT 1; SET default_transaction_read_only = off')).rejects.toThrow(/multiple commands/);
  expect(await sql.snapshot((rows) => rows('SHOW transaction_isolation'))).toEqual([['repeatable read']]);
  await expect(sql.rows('SELECT pg_terminate_backend(pg_backend_pid())')).rejects.toMatchObject({ code: 'connection' });
  expect(await sql.rows('SELECT 1')).toEqual([['1']]);
});
