import type { Check } from '../../../../shared/engines.ts';
import { wordingOf } from '../../../../shared/errors.ts';
import { type Message, msg } from '../../../../shared/messages/message.ts';
import type { KeySubscription } from '../../../pipeline/changes/key-events.ts';
import { missingFlags, unheardFlags } from '../../../pipeline/changes/key-events-flags.ts';
import type { Feed, FeedContext } from '../feed.ts';
import { Wakeup } from '../waiting.ts';
import { CauseReader } from './keyspace-causes.ts';

/** These report no change. `keymiss` would even be caused by the engine's own reads. */
const NO_CHANGE = new Set(['keymiss', 'new']);

const CHECK_EVERY_MS = 5000;
/** Notifications could be switched off and on again between two checks. */
const FULL_PASS_EVERY_MS = 3_600_000;

async function checkFlags({ workspace, bound }: FeedContext<'keyspace'>, mayProbe = true): Promise<Check> {
  const title = msg('sync.keyspaceNotificationsAreOn');
  const wanted = (bound.mapping.settings.layout ?? 'hash') === 'hash' ? 'Kghxe' : 'Kg$xe';
  const read = await missingFlags(workspace.redis, wanted);
  if (read?.missing) {
    const detail = msg('sync.notifyKeyspaceEventsLacks', { missing: read.missing });
    const fix = `CONFIG SET notify-keyspace-events '${read.setting}'`;
    return { title, status: 'failed', detail, fix, addFlags: read.missing };
  }
  if (read) return { title, status: 'passed' };
  if (!mayProbe) {
    const detail = msg('sync.willListenToTestKey', { wanted });
    return { title: msg('sync.notificationsUnchecked'), status: 'warning', detail };
  }
  const unheard = await unheardFlags(workspace.redis, wanted);
  if (!unheard) return { title, status: 'passed', detail: msg('sync.listenedToTestKey') };
  const ask = msg('sync.askOperator', { wanted });
  const detail = msg('sync.testKeyRaisedNoEvents', { unheard, ask });
  return { title, status: 'failed', detail, fix: `notify-keyspace-events ${wanted}` };
}

/** Every notification marks its key dirty. Whatever could not be heard is made up by a pass, which deletes nothing. */
const keyspace: Feed<'keyspace', null> = {
  name: 'keyspace',
  check: async (context, { mayProbe }) => [await checkFlags(context, mayProbe)],
  describe: () => msg('sync.fullPassDone'),

  async follow(run) {
    const { workspace, bound, signal, sink } = run;
    const { identity } = bound.mapping;
    const gapClosed = new Wakeup();
    let inGap = false;
    let isDeaf = false;
    const goDeaf = (reason: Message) => {
      isDeaf = true;
      sink.interrupted(reason);
    };

    const causes = new CauseReader({
      isCluster: workspace.redis.isCluster,
      report: ({ key, at }, cause) => sink.changed([{ ref: { key }, cause }], at),
      drain: async () => (await listening).drain(),
    });
    const listening: Promise<KeySubscription> = run.sources.keyEvents.listen(identity.glob, {
      event(event, node) {
        if (!NO_CHANGE.has(event.event) && identity.fits(event.key)) causes.hear(event, node);
      },
      gap({ to, reason }) {
        inGap = to === undefined;
        if (inGap) goDeaf(reason);
        else gapClosed.wake();
      },
    });
    const subscription = await listening;
    try {
      sink.beforeWrite(() => causes.drain());
      sink.opened({ resumed: false });
      for (let passedAt = Date.now(), isFirst = true; !signal.aborted; isFirst = false) {
        const problem = await checkFlags(run).then(({ status, detail }) => status === 'failed' && detail, wordingOf);
        if (problem) goDeaf(problem);
        else if (!inGap && (isFirst || isDeaf || Date.now() - passedAt > FULL_PASS_EVERY_MS)) {
          if (isDeaf || !isFirst) sink.missed(isDeaf ? msg('sync.notificationsWereMissed') : msg('sync.hourlyCheck'));
          sink.caughtUp();
          isDeaf = false;
          passedAt = Date.now();
        }
        await gapClosed.wait(isDeaf ? CHECK_EVERY_MS / 5 : CHECK_EVERY_MS, signal);
      }
    } finally {
      subscription.close();
    }
  },
};

export default keyspace;
