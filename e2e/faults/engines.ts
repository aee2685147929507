import { cp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Application, RECORDS } from './application.ts';
import type { Book } from './books.ts';
import { FAULTS } from './faults.ts';
import { harm, lostWrites, watchTables } from './oracle.ts';
import { overlookedDamage } from './planted.ts';
import type { Trial } from './scenarios.ts';
import { Service } from './service.ts';
import { becomes, insist } from './waiting.ts';

export const ROLL_BACK = 'roll Redis back';
/** These may hold an engine, after which more faults would not reach it. So they end their round. */
const RESETS = new Set(['kill Redis', 'fail over', ROLL_BACK]);

/** Rounds of faults under running engines. After each, the application stops and the oracle judges. */
export async function tryEngines(trial: Trial, books: Book[], mostInARound = 6) {
  const { rig, chance } = trial;
  for (const book of books) {
    await book.create(rig, RECORDS);
    if (book.name === 'notified') await addPerishables(book);
  }
  await watchTables(rig, books);
  await rig.writeConfig(books);
  const application = new Application(rig, books, trial.seed);
  const service = new Service(rig, books);

  async function addPerishables(book: Book) {
    for (const id of [1001, 1002, 1003]) {
      await Promise.all([book.writeRedis(rig, id, 1), book.writeSql(rig, id, 1)]);
      book.latest.set(id, 1);
      book.perishable.add(id);
    }
  }

  async function copyRedis(name: string) {
    await cp(rig.masters[0].server.folder, join(rig.world.folder, name), { recursive: true });
  }

  async function restoreRedis(name: string) {
    const { server, client } = rig.masters[0];
    await rm(server.folder, { recursive: true });
    await cp(join(rig.world.folder, name), server.folder, { recursive: true });
    await rm(join(rig.world.folder, name), { recursive: true });
    await server.restart();
    await insist(() => client.ping());
  }

  /** Redis comes back with older data. Once each engine has had its say on that, the newer data is put back. */
  async function rollBack() {
    const { server } = rig.masters[0];
    await copyRedis('older');
    await chance.wait(300, 800);
    await application.stop();
    await server.kill();
    await copyRedis('newer');
    const heard = service.command.lines.length;
    const { command } = service;
    await restoreRedis('older');
    const hasAnswered = ({ book, state }) =>
      ['live', 'held'].includes(state) &&
      (service.command !== command || command.lines.slice(heard).some(({ mapping }) => mapping === book.name));
    await becomes(() => service.states().every(hasAnswered));
    await chance.wait(200, 400);
    await server.kill();
    await restoreRedis('newer');
  }

  /** Every mapping must come into step. An engine may be held on the way, but only with a reason and after a reset. */
  async function judge(wasReset: boolean) {
    const problems = [];
    let lost = [];
    const isDone = async () => {
      const held = service.states().filter(({ state }) => state === 'held');
      if (held.length > 0 && service.allAre('live', 'held')) {
        const unexplained = held.filter(({ reason }) => !reason || !wasReset);
        problems.push(...unexplained.map(({ mapping, reason }) => `held without cause: ${mapping}: ${reason}`));
        problems.push(...(await insist(() => harm(rig, books))));
        trial.note('holds', held.length);
        await service.release();
      }
      if (!service.allAre('live')) return false;
      lost = (await insist(() => Promise.all(books.map((book) => lostWrites(rig, book))))).flat();
      const isAsked = ({ name, truth }: Book) => truth === 'redis' && lost.some((line) => line.includes(` ${name}:`));
      for (const book of wasReset ? books.filter(isAsked) : []) trial.note('answers', await service.saveParked(book));
      return lost.length === 0;
    };
    if (!(await becomes(isDone))) {
      const states = service.states().map(({ book, state, reason }) => `${book.name} is ${state}: ${reason}`);
      problems.push('did not converge', ...lost, ...states);
    }
    return [...problems, ...(await insist(() => harm(rig, books))), ...service.takeCrashes()];
  }

  if (!trial.verdict('start', await judge(false))) return;
  // An engine that is in step notices a reset late, so a hold may come a round after its cause.
  for (let wasReset = false; trial.wantsMore; ) {
    application.start();
    const round: string[] = [];
    for (let left = 1 + chance.below(mostInARound); left > 0 && trial.wantsMore; left--) {
      // A fault strikes once most engines follow again, while the rest may still be recovering from the last.
      const settled = () => service.states().filter(({ state }) => state === 'live' || state === 'held').length;
      await chance.wait(30, 200);
      await becomes(() => settled() > books.length / 2);
      const name = trial.nextFault();
      const fault = name === ROLL_BACK ? rollBack : FAULTS[name];
      if ((await fault({ rig, books, chance, keyrow: service.command })) !== false) trial.count(name);
      round.push(name);
      wasReset ||= RESETS.has(name);
      if (RESETS.has(name)) break;
    }
    await chance.wait(0, 150);
    await application.stop();
    if (!trial.verdict(round.join(', '), await judge(wasReset))) return;
  }
  trial.note('acknowledged writes', application.writes);
  const { status } = await service.command.stop();
  trial.verdict('stop', status === 0 ? [] : [`exit status ${status}: ${service.command.stderr}`]);
  if (!rig.kafka) trial.verdict('planted damage is found', await overlookedDamage(rig, books));
}
