export const recipesHandlers = {};
