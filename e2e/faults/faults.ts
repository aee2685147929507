import { LOOPBACK } from '../../electron/features/demo/servers/private-server.ts';
import type { RunningCommand } from '../../electron/testing/command.ts';
import type { Book } from './books.ts';
import type { Chance } from './chance.ts';
import type { Rig } from './rig.ts';
import { becomes, insist } from './waiting.ts';

export interface Stage {
  rig: Rig;
  books: Book[];
  chance: Chance;
  keyrow: RunningCommand;
}

/** Resolves once the servers are well again; to false if the fault did not come about, and so does not count. */
type Fault = (stage: Stage) => Promise<unknown> | unknown;

const configure = ({ masters }: Rig, ...settings) =>
  Promise.all(masters.map(({ client }) => client.call('CONFIG', 'SET', ...settings)));

async function fillMemory({ rig, chance }: Stage) {
  await configure(rig, 'maxmemory', 1);
  await chance.wait(100, 400);
  await configure(rig, 'maxmemory', 0);
}

/** Records that are saved and never change, so that losing their keys loses no write. */
async function givePerishables({ rig, books }: Stage, ttlMs: number) {
  for (const book of books) {
    for (const id of book.perishable) {
      await insist(() => book.writeRedis(rig, id, 1));
      await insist(() => rig.redis.pexpire(book.key(id), ttlMs));
    }
  }
}

/** Holds the gate until a write of Keyrow's waits there or gives up, then asks for that write's rows. It must get them. */
async function deadlock({ rig, books, keyrow }: Stage) {
  let cameAbout = false;
  await insist(() =>
    rig.sql.transaction(async (sql) => {
      await sql.holdGate();
      const hasMetGate = await rig.sql.watchKeyrowsWrites();
      await becomes(async () => keyrow.child.exitCode !== null || hasMetGate(), 2000);
      cameAbout = await hasMetGate();
      for (const { name, truth } of books) if (truth === 'redis') await sql.lockRows(name);
    }),
  );
  return cameAbout;
}

/** Writes pause while the replica catches up, as in a planned failover, so that none is lost by Redis itself. */
async function failOver({ rig }: Stage) {
  const { client: sentinel, replica } = rig.sentinel;
  const [old] = rig.masters;
  const isReady = async () => /master-link-status,ok/.test(await sentinel.call('SENTINEL', 'REPLICAS', 'shop'));
  await becomes(isReady);
  await old.client.call('CLIENT', 'PAUSE', 600_000, 'WRITE');
  await rig.replicated();
  await insist(() => sentinel.call('SENTINEL', 'FAILOVER', 'shop'));
  await becomes(async () => (await sentinel.call('SENTINEL', 'MASTER', 'shop')).includes(`${replica.server.port}`));
  await old.server.kill();
  [rig.masters, rig.sentinel.replica] = [[replica], old];
  rig.followMaster();
  await old.server.restart();
  await insist(() => old.client.replicaof(LOOPBACK, replica.server.port));
  await rig.replicated();
}

/** The engines' locks are lost while their statements are on the way. A second process does their work until those arrive. */
async function takeOver({ rig, chance }: Stage) {
  let second: RunningCommand;
  await rig.relays.sql.stallWhile(
    () => true,
    async () => {
      await chance.wait(150, 300);
      await rig.sql.endLeases();
      second = rig.startKeyrow(['run', '--config', 'direct.yaml']);
      await becomes(() => second.lines.some(({ state }) => state === 'live'), 10_000);
      await chance.wait(300, 600);
    },
  );
  await chance.wait(200, 400);
  await second.stop();
}

const throughRelay = (side: 'redis' | 'sql', server: string): Record<string, Fault> => ({
  [`cut ${server}`]: ({ rig, chance }) => rig.relays[side].isInUse && rig.relays[side].cut(chance),
  [`stall ${server}`]: ({ rig, chance }) => rig.relays[side].isInUse && rig.relays[side].stall(chance, 50, 500),
  [`stall ${server} past the time-out`]: ({ rig, chance }) =>
    rig.relays[side].isInUse && rig.relays[side].stall(chance, 21_000, 23_000),
  [`half-close ${server}`]: ({ rig, chance }) => rig.relays[side].isInUse && rig.relays[side].halfClose(chance),
});

export const FAULTS: Record<string, Fault> = {
  ...throughRelay('redis', 'Redis'),
  ...throughRelay('sql', 'MySQL'),
  ...throughRelay('sql', 'PostgreSQL'),
  'kill Keyrow': ({ keyrow }) => keyrow.stop('SIGKILL'),
  'kill Redis': async ({ rig, chance }) => {
    const { server, client } = chance.pick(rig.masters);
    await server.restart();
    await insist(() => client.ping());
  },
  'kill MySQL': ({ rig }) => rig.world.sqlServer.restart(),
  'kill PostgreSQL': ({ rig }) => rig.world.sqlServer.restart(),
  'kill Kafka': ({ rig }) => rig.kafka.server.restart(),
  'drop Redis clients': async ({ rig, chance }) => {
    const { client } = chance.pick(rig.masters);
    const clients = [...(await client.client('LIST')).matchAll(/^id=(\d+) .* name=keyrow /gm)];
    for (const [, id] of clients) await client.client('KILL', 'ID', id);
    return clients.length > 0;
  },
  'fail over': failOver,
  'second process takes over': takeOver,
  'move slots': async ({ rig, books, chance }) => {
    const keys = books.map((book) => book.key(1 + chance.below(3)));
    for (const key of chance.shuffled([...keys, 'stamps']).slice(0, 3)) {
      const moving = await rig.cluster.startMoving(key);
      await chance.wait(0, 40);
      await moving.move(key);
      await chance.wait(0, 40);
      await moving.finish();
    }
  },
  maxmemory: fillMemory,
  'evict keys': async (stage) => {
    await givePerishables(stage, 600_000);
    await configure(stage.rig, 'maxmemory-policy', 'volatile-random');
    await fillMemory(stage);
    await configure(stage.rig, 'maxmemory-policy', 'noeviction');
  },
  'expire keys': (stage) => givePerishables(stage, 20 + stage.chance.below(100)),
  deadlock,
  'read-only MySQL': async ({ rig, chance }) => {
    await insist(() => rig.sql.setReadOnly(true));
    await chance.wait(100, 400);
    await rig.sql.setReadOnly(false);
  },
};

/** The faults to inject: every kind once, in seeded order, and then by their shares. A share of 0 is a rare, slow kind. */
export function* dealFaults(shares: Record<string, number>, chance: Chance, withRare: boolean) {
  const kinds = Object.keys(shares).filter((name) => withRare || shares[name] > 0);
  yield* chance.shuffled(kinds);
  for (;;) yield* chance.shuffled(kinds.flatMap((name) => Array(shares[name]).fill(name)));
}
