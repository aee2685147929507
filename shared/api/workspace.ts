export const workspaceContract = {};
