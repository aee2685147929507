import { spawnSync } from 'node:child_process';

/** The web page of a remote such as `git@host:team/app.git`, without its login. A folder has none. */
function pageOf(remote: string): string | undefined {
  const url = URL.parse(remote.replace(/^([^/:]{2,}):(?!\/\/)\/?/, 'ssh://$1/'));
  if (!url?.hostname) return undefined;
  const site = url.protocol.startsWith('http') ? url.origin : `https://${url.hostname}`;
  return site + url.pathname.replace(/(\.git)?\/?$/, '');
}

/** What a deb must name, from the environment or else from the clone at `cwd` and whoever builds it. */
export function debDetails(env: NodeJS.ProcessEnv, cwd = '.'): { homepage?: string; maintainer?: string } {
  const setting = (name: string) => spawnSync('git', ['config', name], { cwd, env, encoding: 'utf8' }).stdout?.trim();
  const [name, email] = [setting('user.name'), setting('user.email')];
  return {
    homepage: env.KEYROW_HOMEPAGE || pageOf(setting('remote.origin.url') ?? ''),
    maintainer: env.KEYROW_MAINTAINER || (name && email ? `${name} <${email}>` : undefined),
  };
}
