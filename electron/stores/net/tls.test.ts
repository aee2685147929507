import { createPrivateKey } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createConnection } from 'mysql2/promise';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { freePort } from '../../features/demo/servers/private-server.ts';
import { makeCertificates } from '../../testing/certificates.ts';
import { startSshd } from '../../testing/sshd.ts';
import { storesOf } from '../../testing/stores.ts';
import { World } from '../../testing/world.ts';
import { driverOptions } from '../sql/mysql/driver.ts';

// The desktop app has BoringSSL, whose errors read like this.
vi.mock('node:tls', async (original) => {
  const tls = await original();
  function createSecureContext(options) {
    try {
      return tls.createSecureContext(options);
    } catch {
      throw new Error('error:1e000065:Cipher functions:OPENSSL_internal:BAD_DECRYPT');
    }
  }
  return { ...tls, createSecureContext };
});

let certificates: Awaited<ReturnType<typeof makeCertificates>>;
let world: World;
let urls: { redis: string; sql: string };
let trusted: object;

beforeAll(async () => {
  certificates = await makeCertificates('IP:127.0.0.1,DNS:db.test');
  const { ca, server, client } = certificates;
  const port = await freePort();
  world = await World.create({
    redisArgs: [
      '--tls-port',
      `${port}`,
      '--tls-cert-file',
      server.cert,
      '--tls-key-file',
      server.key,
      '--tls-ca-cert-file',
      ca,
    ],
    sqlArgs: [`--ssl-cert=${server.cert}`, `--ssl-key=${server.key}`, `--ssl-ca=${ca}`],
  });
  await world.query(`CREATE USER secure@'127.0.0.1' IDENTIFIED BY 'pw' REQUIRE X509;
    GRANT SELECT ON ${world.database}.* TO secure@'127.0.0.1'`);
  urls = { redis: `rediss://127.0.0.1:${port}`, sql: world.sqlUrl.replace('root', 'secure:pw') };
  trusted = { ca, ...client, passphrase: 'open sesame' };
});

afterAll(async () => {
  await world?.close();
});

describe.each(['redis', 'sql'])('TLS to %s', (side) => {
  const open = (tls, url = urls[side]) => storesOf(world, { [side]: { url, tls } });
  const refusal = (text: RegExp) => ({ code: 'denied', message: expect.stringMatching(text) });

  test('connects with a private authority and a client certificate', async () => {
    for (const tls of [trusted, { ...trusted, servername: 'db.test' }]) {
      const { redis, sql } = await open(tls);
      expect([await redis.call('PING'), await sql.rows('SELECT 1')]).toEqual(['PONG', [['1']]]);
    }
  });

  test('takes certificates as they are after pasting', async () => {
    const pasted = (path) => readFileSync(path, 'utf8').replaceAll('\n', ' \r');
    const stores = await open({ ...trusted, ca: pasted(trusted.ca), key: pasted(trusted.key) });
    expect(stores[side].label).toContain('127.0.0.1');
  });

  test('is verified through a tunnel too', async () => {
    const ssh = (await startSshd(world)).settings;
    const tunnelled = (tls) => storesOf(world, { [side]: { url: urls[side], tls, ssh } });
    const { redis, sql } = await tunnelled(trusted);
    expect([await redis.call('PING'), await sql.rows('SELECT 1')]).toEqual(['PONG', [['1']]]);
    await expect(tunnelled({ ...trusted, servername: '127.0.0.2' })).rejects.toThrow('for another name');
  });

  test('refuses a certificate from an unknown authority, unless told not to verify', async () => {
    const unknown = refusal(/not signed by an authority.*tls\.ca/);
    await expect(open({ ...trusted, ca: undefined })).rejects.toMatchObject(unknown);
    await expect(open({ ...trusted, ca: certificates.stranger.cert })).rejects.toMatchObject(unknown);
    expect((await open({ ...trusted, ca: undefined, verify: false }))[side].label).toContain('127.0.0.1');
  });

  test('refuses a certificate for another name or address', async () => {
    for (const servername of ['other.test', '127.0.0.2']) {
      await expect(open({ ...trusted, servername })).rejects.toMatchObject(
        refusal(/for another name.*(db\.test|127\.0\.0\.1)/),
      );
    }
  });

  test('names a missing client certificate, its passphrase, and a file that is no certificate', async () => {
    await expect(open({ ca: certificates.ca })).rejects.toThrow(/client certificate/);
    const pair = createPrivateKey({ key: readFileSync(trusted.key), passphrase: trusted.passphrase });
    for (const type of ['pkcs8', pair.asymmetricKeyType === 'ec' ? 'sec1' : 'pkcs1']) {
      const key = pair.export({ type, format: 'pem', cipher: 'aes-256-cbc', passphrase: trusted.passphrase });
      await expect(open({ ...trusted, key, passphrase: undefined })).rejects.toMatchObject({
        question: { id: `${side}.tls.passphrase` },
      });
      await expect(open({ ...trusted, key, passphrase: 'wrong' })).rejects.toThrow(/passphrase/);
      await expect(open({ ...trusted, key, cert: certificates.server.cert })).rejects.toThrow(/the certificate's/);
    }
    await expect(open({ ca: certificates.server.key })).rejects.toThrow(/must be PEM files/);
    await expect(open({ ca: '/no/such.pem' })).rejects.toThrow('Cannot read /no/such.pem: there is no such file');
  });
});

test("a URL's own TLS options are followed, and one that prefers TLS gets it", async () => {
  const { ca, client } = certificates;
  const query = `ssl_ca_certs=${ca}&ssl_certfile=${client.cert}&ssl_keyfile=${client.key}&ssl_password=open%20sesame`;
  await storesOf(world, { redis: `${urls.redis}?${query}`, sql: `${urls.sql}?${query}` });
  await expect(storesOf(world, { sql: `${world.sqlUrl}?sslMode=REQUIRED` })).rejects.toThrow(/not signed/);
  await expect(storesOf(world, { sql: { url: `${world.sqlUrl}?tls=skip-verify`, tls: true } })).rejects.toThrow(
    /not signed/,
  );
  for (const option of ['tls=skip-verify', 'sslMode=PREFERRED']) {
    const { sql, notes } = await storesOf(world, { sql: `${world.sqlUrl}?${option}` });
    expect(await sql.rows("SHOW STATUS LIKE 'Ssl_version'")).toEqual([['Ssl_version', expect.stringMatching(/^TLS/)]]);
    expect(notes.sql).toEqual([expect.stringContaining('certificate')]);
  }
});

test('a port that needs TLS says so', async () => {
  await expect(storesOf(world, { redis: urls.redis.replace('rediss', 'redis') })).rejects.toThrow(/needs TLS/);
});

test("a library that connects by itself gets the same TLS, and Redis's private connections too", async () => {
  const { redis, sql } = await storesOf(world, {
    redis: { url: urls.redis, tls: trusted },
    sql: { url: urls.sql, tls: trusted },
  });
  const own = await createConnection(driverOptions(sql.target()));
  expect((await own.query("SHOW STATUS LIKE 'Ssl_version'"))[0][0].Value).toMatch(/^TLS/);
  await own.end();

  const session = await (await redis.masterOf('k')).session();
  expect(await session.call('PING')).toBe('PONG');
});
