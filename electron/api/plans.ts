export const plansHandlers = {};
