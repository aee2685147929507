import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { TLSSocket } from 'node:tls';
import { expect } from 'vitest';
import { makeCertificates } from '../../../testing/certificates.ts';
import { printsState } from '../../../testing/engines.ts';
import { storesOf } from '../../../testing/stores.ts';
import { test } from '../../../testing/test.ts';
import { tool } from '../../../testing/tools.ts';

test("MariaDB's ed25519 login works, for the binary log's connections too", async ({ makeWorld, skip }) => {
  skip((await storesOf(await makeWorld())).sql.brand !== 'MariaDB');
  // Debian keeps the server's plugins in a package apart from the server.
  const { root } = await tool('mariadbd-safe', 'mariadb-server');
  const world = await makeWorld({ sqlArgs: root ? [`--plugin-dir=${root}/usr/lib/mysql/plugin`] : [] });
  const password = 'pässword of more than thirty-two bytes';
  await world.query(`INSTALL SONAME 'auth_ed25519';
    CREATE USER ed@'127.0.0.1' IDENTIFIED VIA ed25519 USING PASSWORD('${password}');
    GRANT ALL ON *.* TO ed@'127.0.0.1'; CREATE TABLE t (id INT PRIMARY KEY, n INT)`);
  const as = (typed) => storesOf(world, { sql: world.sqlUrl.replace('root', `ed:${typed}`) });
  const { sql } = await as(password);
  expect(await sql.rows('SELECT CURRENT_USER()')).toEqual([['ed@127.0.0.1']]);
  const mappings = { t: { table: 't', key: 't:{id}', truth: 'sql', coverage: 'full', sync: { feed: 'binlog' } } };
  await world.writeConfig(mappings, { sql: world.sqlUrl.replace('root', `ed:${password}`) });
  await printsState(await world.startKeyrow(['run', '--json']), 'live');
  await world.query('INSERT INTO t VALUES (1, 5)');
  await expect.poll(() => world.redis.hget('t:1', 'n')).toBe('5');
  await expect(as('wrong')).rejects.toThrow('wrong user name or password');
});

const packet = (number, text) => Buffer.from(`${String.fromCharCode(text.length, 0, 0, number)}${text}`, 'latin1');
/** Protocol 4.1 with TLS and plugins, and a nonce in two parts. */
const GREETING = `\x0a8.4.0\0\x01\0\0\x0012345678\0\x08\x8a\x2d\x02\0\x08\0\x15${'\0'.repeat(10)}123456789012\0mysql_native_password\0`;

/** A server that asks for the login method `plugin`, as RDS and LDAP do, notes the answer and hangs up. */
async function askingFor(world, plugin) {
  const { ca, server: identity } = await makeCertificates('IP:127.0.0.1');
  const answers = [];
  const ask = (socket, number) => {
    socket.write(packet(number, `\xfe${plugin}\0`));
    socket.once('data', (answer) => {
      answers.push(answer.subarray(4).toString());
      socket.destroy();
    });
  };
  const server = createServer((socket) => {
    socket.on('error', () => {}).write(packet(0, GREETING));
    socket.once('readable', () => {
      const request = socket.read(36);
      if (!(request.readUInt16LE(4) & 0x800)) {
        socket.read();
        return ask(socket, 2);
      }
      const [cert, key] = [identity.cert, identity.key].map((path) => readFileSync(path));
      const secure = new TLSSocket(socket, { isServer: true, cert, key }).on('error', () => {});
      secure.once('data', () => ask(secure, 3));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  world.onClose(() => void server.close());
  const url = `mysql://app:token@127.0.0.1:${server.address().port}/shop`;
  return { ca, answers, open: (tls) => storesOf(world, { sql: { url, tls } }) };
}

test('the password itself goes only to a server whose certificate was verified', async ({ world }) => {
  const { ca, answers, open } = await askingFor(world, 'mysql_clear_password');
  for (const tls of [undefined, { verify: false }])
    await expect(open(tls)).rejects.toThrow('only over TLS with a verified');
  expect(answers).not.toContain('token\0');
  await expect(open({ ca })).rejects.toMatchObject({ code: 'connection' });
  expect(answers).toContain('token\0');
});

test('a login method that Keyrow lacks is named', async ({ world }) => {
  await expect((await askingFor(world, 'parsec')).open()).rejects.toThrow('the login method parsec, which Keyrow');
});
