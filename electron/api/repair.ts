export const repairHandlers = {};
