export const english = {
  file: '&File',
  openWorkspace: 'Open Workspace…',
  closeWorkspace: 'Close Workspace',
  showLog: 'Show Log',
  workspaceFiles: 'Keyrow workspace',
  notStarted: 'Keyrow could not start',
  held: (mapping: string) => `The engine of ${mapping} needs a decision`,
  quitQuestion: 'Stop the engines and quit?',
  quitDetail: (mappings: string) => `Nothing will keep these in step until you start them again: ${mappings}.`,
  quit: 'Stop and Quit',
  stay: 'Keep Running',
};
