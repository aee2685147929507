import { expect } from 'vitest';
import { test } from '../testing/test.ts';
import { importConnections } from './import.ts';
import { readEntry, readExport } from './import-formats.ts';
import { listRecent } from './recent.ts';
import { savedSecrets } from './secrets.ts';

test('a decoded .ano gives what the encoded one does, with its database', () => {
  const entry = { host: 'a', auth: 'pw', db: 4, connectionReadOnly: true, sslOptions: {}, sshOptions: { host: 'b' } };
  const json = JSON.stringify({ connections: { first: entry } });
  for (const file of [json, btoa(json)]) {
    const { tool, entries } = readExport(file);
    expect(tool).toBe('Another Redis Desktop Manager');
    expect(readEntry(entries[0])).toMatchObject({
      redis: { password: 'pw', database: '4', readOnly: true, tls: { on: true }, ssh: { on: true, host: 'b' } },
      notes: [],
    });
  }
});

test.for([
  [
    { type: 'standalone', ssh: false, sshHost: 'old', sentinelOptions: { name: null } },
    { mode: 'detect', ssh: { on: false } },
  ],
  [
    { ssl: 'true', ssh_host: 'b', ssh_private_key_path: '/id', ssh_password: 'p' },
    { tls: { on: true }, ssh: { passphrase: 'p', password: '' } },
  ],
  [{ connectionType: 'CLUSTER', forceStandalone: true }, { mode: 'node' }],
  [
    { auth: 's', sentinelOptions: { masterName: 'm', nodePassword: 'n' } },
    { password: 'n', sentinel: { name: 'm', password: 's' } },
  ],
  [
    {
      port: 1,
      sentinelMaster: { name: 'm' },
      nodes: [
        { host: 'a', port: 1 },
        { host: 'b', port: 2 },
      ],
    },
    { sentinel: { nodes: 'b:2' } },
  ],
])('%j is read as its tool means it', ([entry, redis]) => {
  expect(readEntry({ host: 'a', ...entry })).toMatchObject({ redis, notes: [] });
});

test('a setting that matters and cannot be kept is named, and so is a certificate left unchecked', () => {
  const entry = {
    host: 'a',
    color: 'red',
    enableNatMaps: true,
    useTunnel: true,
    ssl: true,
    ssl_ignore_all_errors: true,
  };
  expect(readEntry({ ...entry, sshOptions: { host: 'b', beforeconnect: 'vpn up' } }).notes).toEqual([
    'These settings were not imported: enableNatMaps, useTunnel, sshOptions.beforeconnect.',
    'As in the export, its certificate is not checked.',
  ]);
});

test('entries that differ only in their password each keep theirs', async ({ world: { host } }) => {
  await importConnections(host, JSON.stringify(['one', 'two'].map((password) => ({ host: 'a', password }))));
  const saved = await Promise.all((await listRecent(host)).map(({ path }) => savedSecrets(host, path)));
  expect(saved.map((secrets) => secrets.get('REDIS_PASSWORD')).sort()).toEqual(['one', 'two']);
});
