export const postgres = {
  wrongPassword: '{{server}} refused the login: wrong user name or password.',
  needsPassword: '{{server}} refused the login: this user needs a password.',
  refusedWithoutTls: '{{server}} refused the login: {{reason}}. It may accept only TLS connections: turn tls on.',
  tooOld: 'This server is PostgreSQL {{version}}. Keyrow needs {{oldest}} or later.',
  notText: '{{column}} takes only UTF-8 text without a NUL character.',
  sequenceBehind:
    "The column's sequence may give this number out again, and this account may not move it on. Fix: {{fix}}",
} as const;
