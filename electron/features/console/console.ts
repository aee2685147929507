import { perWorkspace } from '../../workspace/workspace.ts';
import { CommandHistory } from './history.ts';
import { ConsoleRunner } from './run.ts';

/** The workspace's one console. Its database and any open transaction outlive a reload of the page. */
export const consoleOf = perWorkspace((workspace) => {
  const runner = new ConsoleRunner(workspace.redis);
  const history = new CommandHistory(workspace.host.dataFolder, workspace.redis.label);
  workspace.onClose(() => runner.client.close());
  workspace.onClose(() => history.saved());
  return { runner, history };
});
