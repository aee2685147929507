export const consoleContract = {};
