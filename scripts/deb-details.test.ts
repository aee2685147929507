import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { scratchFolder } from '../electron/features/demo/servers/scratch.ts';
import { debDetails } from './deb-details.ts';

function detailsOf(settings, variables = {}) {
  const cwd = scratchFolder();
  const env = { PATH: process.env.PATH, HOME: cwd, GIT_CONFIG_NOSYSTEM: '1', ...variables };
  execFileSync('git', ['init', '--quiet'], { cwd, env });
  for (const setting of Object.entries(settings)) execFileSync('git', ['config', ...setting], { cwd, env });
  return debDetails(env, cwd);
}

test.for([
  ['git@git.example:team/keyrow.git', 'https://git.example/team/keyrow'],
  ['ssh://git@git.example:2222/team/keyrow', 'https://git.example/team/keyrow'],
  ['https://ci:s3cret@git.example:8443/team/keyrow.git/', 'https://git.example:8443/team/keyrow'],
  ['/srv/keyrow.git', undefined],
  ['file:///srv/keyrow.git', undefined],
])('the homepage for the remote %s is %s', ([remote, homepage]) => {
  expect(detailsOf({ 'remote.origin.url': remote })).toEqual({ homepage, maintainer: undefined });
});

test('the maintainer is whoever builds, unless the environment names another', () => {
  const identity = { 'user.name': 'Builder', 'user.email': 'builder@git.example' };
  expect(detailsOf(identity).maintainer).toBe('Builder <builder@git.example>');
  const named = { KEYROW_HOMEPAGE: 'https://site.example', KEYROW_MAINTAINER: 'Team <team@site.example>' };
  expect(Object.values(detailsOf(identity, named))).toEqual(Object.values(named));
});
