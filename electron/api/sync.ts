export const syncHandlers = {};
