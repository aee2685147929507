import { activityHandlers } from './activity.ts';
import { compareHandlers } from './compare.ts';
import { consoleHandlers, recipesHandlers } from './console.ts';
import { demoHandlers } from './demo.ts';
import { doctorHandlers } from './doctor.ts';
import { handleInSession } from './handle.ts';
import { historyHandlers } from './history.ts';
import { keysHandlers } from './keys.ts';
import { mappingsHandlers } from './mappings.ts';
import { overviewHandlers } from './overview.ts';
import { plansHandlers } from './plans.ts';
import { repairHandlers } from './repair.ts';
import { suggestHandlers } from './suggest.ts';
import { syncHandlers } from './sync.ts';
import { watchHandlers } from './watch.ts';
import { workspaceHandlers } from './workspace.ts';

export const router = handleInSession.router({
  activity: activityHandlers,
  compare: compareHandlers,
  console: consoleHandlers,
  demo: demoHandlers,
  doctor: doctorHandlers,
  history: historyHandlers,
  keys: keysHandlers,
  mappings: mappingsHandlers,
  overview: overviewHandlers,
  plans: plansHandlers,
  recipes: recipesHandlers,
  repair: repairHandlers,
  suggest: suggestHandlers,
  sync: syncHandlers,
  watch: watchHandlers,
  workspace: workspaceHandlers,
});
