import { KeyrowError } from '../../shared/errors.ts';
import { msg } from '../../shared/messages/message.ts';
import { activeChannels, publish, subscribe } from '../features/activity/pub-sub.ts';
import { runLab } from '../features/activity/race-lab.ts';
import { readSlowLog } from '../features/activity/slow-log.ts';
import { missingFlags } from '../pipeline/changes/key-events-flags.ts';
import { handle } from './handle.ts';

const on = handle.activity;

export const activityHandlers = {
  events: on.events.handler(({ input, context, signal }) => context.activity.follow(input, signal)),
  missingFlags: on.missingFlags.handler(async ({ context }) => (await missingFlags(context.redis))?.missing),

  slowLog: on.slowLog.handler(({ context }) => readSlowLog(context.redis)),

  channels: on.channels.handler(({ context }) => activeChannels(context.redis)),
  subscribe: on.subscribe.handler(({ input, context, signal }) => subscribe(context.redis, input, signal)),
  publish: on.publish.handler(({ input, context }) => publish(context.redis, input.channel, input.text, input.shard)),

  startProfile: on.startProfile.handler(({ input, context }) => context.profiler.start(input.seconds)),
  stopProfile: on.stopProfile.handler(({ context }) => context.profiler.stop()),
  profile: on.profile.handler(({ context, signal }) => context.profiler.follow(signal)),
  profiledSteps: on.profiledSteps.handler(({ input, context }) => context.profiler.stepsOf(input.client)),

  raceLab: on.raceLab.handler(({ input, context, signal }) => {
    if (!context.demo.isConnected) throw new KeyrowError('refused', msg('common.raceLabNeedsDemo'));
    return runLab(context.redis, input, signal);
  }),
};
