import type { ContractRouterClient } from '@orpc/contract';
import { activityContract } from './activity.ts';
import { compareContract } from './compare.ts';
import { consoleContract, recipesContract } from './console.ts';
import { demoContract } from './demo.ts';
import { doctorContract } from './doctor.ts';
import { historyContract } from './history.ts';
import { keysContract } from './keys.ts';
import { mappingsContract } from './mappings.ts';
import { overviewContract } from './overview.ts';
import { plansContract } from './plans.ts';
import { repairContract } from './repair.ts';
import { suggestContract } from './suggest.ts';
import { syncContract } from './sync.ts';
import { watchContract } from './watch.ts';
import { workspaceContract } from './workspace.ts';

/** Everything that the window can ask of the backend, the same over IPC and over the WebSocket. */
export const contract = {
  activity: activityContract,
  compare: compareContract,
  console: consoleContract,
  demo: demoContract,
  doctor: doctorContract,
  history: historyContract,
  keys: keysContract,
  mappings: mappingsContract,
  overview: overviewContract,
  plans: plansContract,
  recipes: recipesContract,
  repair: repairContract,
  suggest: suggestContract,
  sync: syncContract,
  watch: watchContract,
  workspace: workspaceContract,
};

export type Api = ContractRouterClient<typeof contract>;
