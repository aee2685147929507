export const project = {
  fromEnvFile: '{{variable}} from .env',
  quoteNotClosed: '{{path}}: the quote that starts {{name}} is not closed, or is a curly one.',
  valueTooLong: 'The value of {{name}} is too long.',
  nothingFound:
    'No Redis, MySQL or PostgreSQL settings were found. Keyrow looks in .env, application.yml, application.properties and Compose files.',
  otherDatabase: '{{file}}: {{name}} names a database other than MySQL, MariaDB or PostgreSQL.',
  laravelCache: 'cache connection',
  laravelDefault: 'default connection',
  profile: 'profile {{profile}}',
  throughCompose: '{{name}}:{{port}} is a Compose service, so Keyrow uses its published port.',
  notPublished:
    'The Compose service {{name}} does not publish its port {{port}} at a fixed port. Add "{{port}}:{{port}}" to its ports.',
  passwordInFile: '{{name}} keeps the password in a file of the container. Type it in.',
  encrypted: '{{name}} is encrypted. Type its value in.',
  unresolved: "{{name}} holds a placeholder that has no value in the project's files. Check that field.",
  hashKept: '{{name}} has a # outside quotes. Keyrow keeps it, but Laravel and dotenv end the value there.',
  keptInProperties:
    '{{name}} is in quotes, or ends in a space or a comment. In a .properties file those are part of the value.',
  readAsLatin: '{{name}} seems to be UTF-8, but Spring reads a .properties file as ISO 8859-1. Check that field.',
  tlsNotFollowed: 'Keyrow does not follow {{names}}. Check the TLS fields.',
  tlsIfOffered:
    'No setting speaks of TLS, so it is used unverified if the server offers it. Turn on TLS to require it.',
  noTls: "No setting asks for TLS, so nothing is encrypted. Turn on TLS if the application's code does.",
} as const;
