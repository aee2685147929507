import { KeyrowError } from '../../shared/errors.ts';
import { runLab } from '../features/activity/lab/lab.ts';
import { liveOf } from '../features/activity/live.ts';
import { profilerOf } from '../features/activity/profiler.ts';
import { activeChannels, publish, subscribe } from '../features/activity/pub-sub.ts';
import { readSlowLog } from '../features/activity/slow-log.ts';
import { demoOf } from '../features/demo/demo.ts';
import { missingFlags } from '../pipeline/changes/key-events-flags.ts';
import { handle } from './handle.ts';

const on = handle.activity;

export const activityHandlers = {
  events: on.events.handler(({ input, context, signal }) => liveOf(context.session.workspace).follow(input, signal)),
  missingFlags: on.missingFlags.handler(
    async ({ context }) => (await missingFlags(context.session.workspace.redis))?.missing,
  ),

  slowLog: on.slowLog.handler(({ context }) => readSlowLog(context.session.workspace.redis)),

  channels: on.channels.handler(({ context }) => activeChannels(context.session.workspace.redis)),
  subscribe: on.subscribe.handler(({ input, context, signal }) =>
    subscribe(context.session.workspace.redis, input, signal),
  ),
  publish: on.publish.handler(({ input, context }) =>
    publish(context.session.workspace.redis, input.channel, input.text, input.shard),
  ),

  startProfile: on.startProfile.handler(({ input, context }) =>
    profilerOf(context.session.workspace).start(input.seconds),
  ),
  stopProfile: on.stopProfile.handler(({ context }) => profilerOf(context.session.workspace).stop()),
  profile: on.profile.handler(({ context, signal }) => profilerOf(context.session.workspace).follow(signal)),
  profiledSteps: on.profiledSteps.handler(({ input, context }) =>
    profilerOf(context.session.workspace).stepsOf(input.client),
  ),

  raceLab: on.raceLab.handler(({ input, context: { session }, signal }) => {
    if (!demoOf(session).isConnected) throw new KeyrowError('refused', "The race lab runs only on the demo's servers.");
    return runLab(session.workspace.redis, input, signal);
  }),
};
