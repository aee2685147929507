export const recipesContract = {};
