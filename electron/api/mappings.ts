export const mappingsHandlers = {};
