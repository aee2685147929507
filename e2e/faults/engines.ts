import { cp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Application, RECORDS } from './application.ts';
import { type Book, SPARE_ID } from './books.ts';
import { FAULTS } from './faults.ts';
import { FROM_REST, LOSSES, MISHAPS } from './mishaps.ts';
import { harm, lostWrites } from './oracle.ts';
import { overlookedDamage } from './planted.ts';
import type { Trial } from './scenarios.ts';
import { Service } from './service.ts';
import { becomes, insist } from './waiting.ts';

export const ROLL_BACK = 'roll Redis back';
/** These may hold an engine, after which more faults would not reach it. So they end their round. */
const RESETS = new Set(['kill Redis', 'fail over', ROLL_BACK, ...Object.keys(LOSSES)]);
/** Most records are in step by then, and questions are worth the cost of a new process. */
const ANSWER_AFTER_MS = 2500;

/** Rounds of faults under running engines. After each, the application stops and the oracle judges. */
export async function tryEngines(trial: Trial, books: Book[], { mostInARound = 6, plantsDamage = false } = {}) {
  const { rig, chance } = trial;
  for (const book of books) {
    await book.create(rig, RECORDS);
    if (book.name === 'notified') await addPerishables(book);
  }
  await rig.writeConfig(books);
  const application = new Application(rig, books, trial.seed);
  const service = new Service(rig, books);

  async function addPerishables(book: Book) {
    for (const id of [SPARE_ID, SPARE_ID + 1, SPARE_ID + 2]) {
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

  /** A person's part: they know whether Redis lost its counts or still has the newest data, and say so. */
  async function release(wereCountsLost: boolean) {
    const viewed = books.find(({ name }) => name === 'viewed');
    if (viewed) viewed.settings.onRestart = wereCountsLost ? 'add' : 'park';
    await rig.writeConfig(books);
    await service.release();
  }

  async function answer(lost: { book: Book }[], wereCountsLost: boolean) {
    const asked = books.filter((book) => book.truth === 'redis' && !book.drains && lost.some((it) => it.book === book));
    const counts = await Promise.all(
      asked.map((book) => service.answer(book, wereCountsLost && book.counts ? 'add' : 'save')),
    );
    for (const count of counts) trial.note('answers', count);
    if (counts.some(Boolean)) await release(wereCountsLost);
  }

  /** An engine asks about a key that Redis lost only when that key is next written, which may be rounds later. */
  let wasEverReset = false;

  /** Every mapping must come into step. An engine may be held or ask on the way, but only with a reason and after a reset. */
  async function judge(wasReset: boolean, wereCountsLost = false) {
    wasEverReset ||= wasReset;
    const problems = [];
    let [lost, answerAt] = [[], Date.now() + ANSWER_AFTER_MS];
    const isDone = async () => {
      const held = service.states().filter(({ state }) => state === 'held');
      if (held.length > 0 && service.allAre('live', 'held')) {
        const unexplained = held.filter(({ reason }) => !reason || !wasReset);
        problems.push(...unexplained.map(({ mapping, reason }) => `held without cause: ${mapping}: ${reason}`));
        problems.push(...(await insist(() => harm(rig, books))));
        trial.note('holds', held.length);
        await release(wereCountsLost);
      }
      if (!service.allAre('live')) return false;
      lost = (await insist(() => Promise.all(books.map((book) => lostWrites(rig, book))))).flat();
      if (wasEverReset && Date.now() > answerAt) {
        await answer(lost, wereCountsLost);
        answerAt = Date.now() + ANSWER_AFTER_MS;
      }
      return lost.length === 0;
    };
    if (!(await becomes(isDone))) {
      const states = service.states().filter(({ state }) => state !== 'live');
      problems.push(
        'did not converge',
        ...states.map(({ book, state, reason }) => `${book.name} is ${state}: ${reason}`),
      );
      problems.push(...lost.map(({ text }) => text), ...service.lastParked());
    }
    return [...(await insist(() => harm(rig, books))), ...problems, ...service.takeCrashes()];
  }

  if (!trial.verdict('start', await judge(false))) return;
  // An engine that is in step notices a reset late, so a hold may come a round after its cause.
  for (let wasReset = false, name = trial.nextFault(); trial.wantsMore; ) {
    const [round, problems]: string[][] = [[], []];
    for (let left = 1 + chance.below(mostInARound); left > 0 && trial.wantsMore; left--) {
      if (name in FROM_REST && round.length > 0) break;
      if (!(name in FROM_REST)) application.start();
      // A fault strikes once most engines follow again, while the rest may still be recovering from the last.
      const settled = () => service.states().filter(({ state }) => state === 'live' || state === 'held').length;
      await chance.wait(30, 200);
      await becomes(() => settled() > books.length / 2);
      const fault = { ...FAULTS, ...MISHAPS, [ROLL_BACK]: rollBack }[name];
      const stage = { rig, books, chance, keyrow: service.command, application, problems };
      if ((await fault(stage)) !== false) trial.count(name);
      round.push(name);
      name = trial.nextFault();
      if (RESETS.has(round.at(-1))) break;
    }
    wasReset ||= RESETS.has(round.at(-1));
    await chance.wait(0, 150);
    await application.stop();
    problems.push(...(await judge(wasReset, round.at(-1) in LOSSES)));
    if (!trial.verdict(round.join(', '), problems)) return;
  }
  trial.note('acknowledged writes', application.writes);
  const { status } = await service.command.stop();
  trial.verdict('stop', status === 0 ? [] : [`exit status ${status}: ${service.command.stderr}`]);
  if (plantsDamage) trial.verdict('planted damage is found', await overlookedDamage(rig, books));
}
