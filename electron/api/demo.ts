export const demoHandlers = {};
