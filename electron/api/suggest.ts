export const suggestHandlers = {};
