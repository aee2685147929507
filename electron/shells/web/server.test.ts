import { once } from 'node:events';
import { get } from 'node:http';
import { expect } from 'vitest';
import { WebSocket } from 'ws';
import { MAX_FRAME_BYTES } from '../../../shared/api/transport.ts';
import { built } from '../../testing/shared-by-run.ts';
import { test } from '../../testing/test.ts';

async function serve(world, ...args) {
  await built('renderer');
  const command = await world.startKeyrow(['web', '--json', ...args]);
  await command.printed(/\n/);
  const url = new URL(command.lines[0].url);
  const token = url.hash.replace('#token=', '');
  const status = async (path, headers = {}) => {
    const [response] = await once(get({ host: url.hostname, port: url.port, path, headers }), 'response');
    return response.resume().statusCode;
  };
  const upgrade = async ({ protocols = ['keyrow', token], ...options } = {}) => {
    const socket = new WebSocket(`ws://${url.host}/api`, protocols, { origin: url.origin, ...options });
    await once(socket, 'open');
    return socket;
  };
  return { command, url, token, status, upgrade };
}

test('serves only the built files, under its own host name, with a strict policy and no CORS', async ({ world }) => {
  const { url, status } = await serve(world);
  expect(url.hostname).toBe('127.0.0.1');
  const page = await fetch(url.origin);
  expect(page.headers.get('content-security-policy')).toContain("script-src 'self';");
  expect([...page.headers.keys()].filter((name) => /^access-control|cookie/.test(name))).toEqual([]);
  expect(await status(/src="(.+?)"/.exec(await page.text())[1])).toBe(200);

  for (const path of ['/../cli/keyrow.cjs', '/%2e%2e/cli/keyrow.cjs', '/assets/', '/api', '//']) {
    expect(await status(path), path).toBe(404);
  }
  expect(await status('/', { host: `localhost:${url.port}` })).toBe(403);
});

test("the API needs this launch's token, and the exact origin and host", async ({ world }) => {
  const [{ url, token, upgrade }, other] = [await serve(world), await serve(world)];
  expect(Buffer.from(token, 'base64url')).toHaveLength(32);
  for (const wrong of [
    { protocols: ['keyrow'] },
    { protocols: ['keyrow', other.token] },
    { protocols: ['keyrow', token.slice(1)] },
    { origin: other.url.origin },
    { origin: undefined },
    { headers: { host: `localhost:${url.port}` } },
  ]) {
    await expect(upgrade(wrong), JSON.stringify(wrong)).rejects.toThrow('403');
  }
  expect((await upgrade()).protocol).toBe('keyrow');
});

test('an oversized frame ends its connection and no other', async ({ world }) => {
  const { upgrade } = await serve(world);
  const [first, second] = [await upgrade(), await upgrade()];
  first.send(Buffer.alloc(MAX_FRAME_BYTES + 1));
  expect((await once(first, 'close'))[0]).toBe(1009);
  second.send(JSON.stringify({ i: '1', p: { u: '/workspace/close' } }));
  expect(JSON.parse((await once(second, 'message'))[0]).i).toBe('1');
});

test('a signal ends it with status 0, though a page is connected', async ({ world }) => {
  const { command, upgrade } = await serve(world, '--config', await world.writeConfig());
  await upgrade();
  expect((await command.stop('SIGINT')).status).toBe(0);
});

test('a port in use and a missing workspace file are errors that name the cause', async ({ world }) => {
  const { url } = await serve(world);
  const taken = await world.keyrow(['web', '--port', url.port]);
  expect(taken).toMatchObject({ status: 2, stderr: expect.stringContaining(`port ${url.port}`) });
  const missing = await world.keyrow(['web', '--config', 'absent.yaml']);
  expect(missing).toMatchObject({ status: 2, stderr: expect.stringContaining('absent.yaml') });
});
