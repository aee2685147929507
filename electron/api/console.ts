export const consoleHandlers = {};
