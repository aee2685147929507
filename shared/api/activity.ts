import { oc, type } from '@orpc/contract';
import { z } from 'zod';
import { ACTIVITY_SOURCES, type ActivityFrame, type ChannelMessage, type Frame, type SlowLog } from '../activity.ts';
import { LAB_SCENARIOS, type LabResult, type ProfiledStep, type ProfileState } from '../profile.ts';
import { streamOf } from './common.ts';

const filterSchema = z.object({
  sources: z.array(z.enum(ACTIVITY_SOURCES)),
  /** Words that must all occur, literally and in any case. */
  search: z.string(),
});
export type ActivityFilter = z.infer<typeof filterSchema>;

const channelSchema = z.object({ channel: z.string().min(1), kind: z.enum(['channel', 'pattern', 'shard']) });
export type Channel = z.infer<typeof channelSchema>;

const labSchema = z.object({
  scenario: z.enum(LAB_SCENARIOS),
  workers: z.int().min(1).max(64),
  operations: z.int().min(10).max(20_000),
});
export type LabRequest = z.infer<typeof labSchema>;

export const activityContract = {
  /** Listens while it is open. The first frame holds what is still remembered. */
  events: oc.input(filterSchema).output(streamOf<ActivityFrame>()),
  /** The notification flags that the server lacks; undefined where `CONFIG` is forbidden. */
  missingFlags: oc.output(type<string | undefined>()),

  slowLog: oc.output(type<SlowLog>()),

  channels: oc.output(type<string[]>()),
  /** The first frame comes once the server has confirmed the subscription. */
  subscribe: oc.input(channelSchema).output(streamOf<Frame<ChannelMessage>>()),
  /** Resolves to the number of subscribers that the server told. */
  publish: oc
    .input(z.object({ channel: z.string().min(1), text: z.string(), shard: z.boolean() }))
    .output(type<number>()),

  /** Resolves once every master is monitored. It ends by itself after `seconds`. */
  startProfile: oc.input(z.object({ seconds: z.int().min(1).max(300) })),
  stopProfile: oc,
  profile: oc.output(streamOf<ProfileState>()),
  /** The latest steps, oldest first, of one client or of all. */
  profiledSteps: oc.input(z.object({ client: z.string().optional() })).output(type<ProfiledStep[]>()),

  /** One result for each strategy. Refused unless the workspace is the demo. */
  raceLab: oc.input(labSchema).output(streamOf<LabResult>()),
};
