import { create } from 'zustand';
import type { ProfileState } from '../../../shared/profile.ts';
import { api, follow } from '../../api/client.ts';

/** Undefined until the backend has said. */
export const useProfile = create<{ profile?: ProfileState }>(() => ({}));

/** Follows the open workspace's profiler, and returns its own clean-up. */
export function followProfile(): () => void {
  const stop = follow(
    (options) => api.activity.profile(undefined, options),
    (profile) => useProfile.setState({ profile }),
  );
  return () => {
    stop();
    useProfile.setState({ profile: undefined });
  };
}
