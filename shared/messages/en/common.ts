export const common = {
  joined: '{{parts}}',
} as const;
