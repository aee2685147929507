export const workspaceHandlers = {};
