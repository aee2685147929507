// Everything that the window can ask of the backend, the same over IPC and over the WebSocket.

export { activityContract as activity } from './activity.ts';
export { compareContract as compare } from './compare.ts';
export { consoleContract as console, recipesContract as recipes } from './console.ts';
export { demoContract as demo } from './demo.ts';
export { doctorContract as doctor } from './doctor.ts';
export { firstComparisonContract as firstComparison } from './first-comparison.ts';
export { historyContract as history } from './history.ts';
export { keysContract as keys } from './keys.ts';
export { mappingsContract as mappings } from './mappings.ts';
export { overviewContract as overview } from './overview.ts';
export { plansContract as plans } from './plans.ts';
export { projectContract as project } from './project.ts';
export { repairContract as repair } from './repair.ts';
export { suggestContract as suggest } from './suggest.ts';
export { syncContract as sync } from './sync.ts';
export { tablesContract as tables } from './tables.ts';
export { watchContract as watch } from './watch.ts';
export { workspaceContract as workspace } from './workspace.ts';
