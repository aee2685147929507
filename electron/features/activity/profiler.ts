import { Changed } from '../../../shared/changed.ts';
import type { ProfileState } from '../../../shared/profile.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { ActivityStream } from './live.ts';
import { Profile } from './profile.ts';

const IDLE: ProfileState = { phase: 'idle', startedAt: 0, endsAt: 0, commands: 0, clients: [], races: [], unjudged: 0 };

/** The workspace's latest profile. It runs only when asked, and outlives the page until its time is up. */
export function createProfiler(workspace: Workspace, live: Pick<ActivityStream, 'addStep'>) {
  const changed = new Changed();
  let profile: Profile | undefined;
  workspace.onClose(() => profile?.stop());
  return {
    async start(seconds: number): Promise<void> {
      profile?.stop();
      const started: Profile = new Profile(seconds, (step) => {
        if (step) live.addStep(step, started.own.has(step.client));
        changed.notify();
      });
      profile = started;
      await profile.start(workspace.redis);
      changed.notify();
    },
    stop: () => profile?.stop(),
    stepsOf: (client: string | undefined) => profile?.stepsOf(client) ?? [],
    follow: (signal?: AbortSignal) => changed.follow(() => profile?.state ?? IDLE, signal),
  };
}
