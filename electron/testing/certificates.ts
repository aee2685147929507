import { join } from 'node:path';
import { run } from '../features/demo/servers/install.ts';
import { scratchFolder } from '../features/demo/servers/scratch.ts';
import { tool } from './tools.ts';

/** A private authority, a stranger to it, and the certificates that it signs. */
export async function makeCertificates(serverNames: string) {
  const folder = scratchFolder();
  const openssl = await tool('openssl', 'openssl');

  async function make(name: string, ...args: string[]) {
    const files = { cert: join(folder, `${name}.pem`), key: join(folder, `${name}.key`) };
    const request = 'req -x509 -config /dev/null -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -days 2'.split(' ');
    await run(openssl.path, [...request, '-subj', `/CN=${name}`, '-out', files.cert, '-keyout', files.key, ...args]);
    return files;
  }
  const authority = (name: string) => make(name, '-nodes', '-addext', 'basicConstraints=critical,CA:TRUE');
  const ca = await authority('authority');
  const signed = ['-CA', ca.cert, '-CAkey', ca.key];
  return {
    ca: ca.cert,
    stranger: await authority('stranger'),
    server: await make('server', ...signed, '-nodes', '-addext', `subjectAltName=${serverNames}`),
    client: await make('client', ...signed, '-passout', 'pass:open sesame', '-addext', 'extendedKeyUsage=clientAuth'),
  };
}
