import { expect, vi } from 'vitest';
import { KeyrowError } from '../../shared/errors.ts';
import { connectApi } from '../testing/api.ts';
import { test } from '../testing/test.ts';

const failingStream = (error) =>
  async function* () {
    yield null;
    throw error;
  };

test('a KeyrowError reaches the caller with its code and message', async ({ api }) => {
  const error = await api.demo.setTraffic({ on: true }).catch((caught) => caught);
  expect(error).toBeInstanceOf(KeyrowError);
  expect(error).toMatchObject({ code: 'invalid', message: 'The demo is not open.' });
});

test('so does one from the middle of a stream', async ({ api, backend }) => {
  backend.session.follow = failingStream(new KeyrowError('connection', 'Redis went away.'));
  const stream = await api.workspace.state();
  expect(await stream.next()).toEqual({ done: false, value: null });
  await expect(stream.next()).rejects.toMatchObject({ code: 'connection', message: 'Redis went away.' });
});

test('a fault of our own is logged with its stack, and the caller gets its message', async ({
  api,
  backend,
  world,
}) => {
  backend.session.follow = failingStream(new TypeError('No such thing.'));
  await expect(Array.fromAsync(await api.workspace.state())).rejects.toThrow('No such thing.');
  expect(world.logged).toEqual([expect.stringMatching(/^TypeError: No such thing.\n +at /)]);
});

test('invalid input is refused in words that name the field', async ({ api }) => {
  await expect(api.demo.setTraffic({ on: 'yes' })).rejects.toMatchObject({
    code: 'invalid',
    message: expect.stringMatching(/^on: .*expected boolean/),
  });
});

test('a page that goes away ends its streams at both ends', async ({ backend }) => {
  const follow = vi.spyOn(backend.session, 'follow');
  const { api, close } = connectApi(backend);
  const stream = await api.workspace.state();
  await stream.next();
  const next = stream.next();
  close();
  await expect(next).rejects.toMatchObject({ code: 'connection' });
  expect(follow.mock.calls[0][0].aborted).toBe(true);
});

test('an unreadable frame leaves the connection working', async ({ backend, world }) => {
  const replies = [];
  const client = backend.connect((frame) => void replies.push(frame));
  client.receive('not a frame');
  client.receive(JSON.stringify({ i: '1', p: { u: '/workspace/close' } }));
  await expect.poll(() => replies.length).toBe(1);
  expect(world.logged).toHaveLength(1);
});
