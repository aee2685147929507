export const compareHandlers = {};
