import { messageOf } from '../../shared/errors.ts';

/** Whether the server lacks the command or denies it to this user, as managed servers do with Lua. */
export const isForbidden = (error: Error): boolean =>
  /NOPERM.*(command|subcommand)|unknown command|command .*(disabled|not allowed|not supported)/i.test(
    messageOf(error.cause ?? error),
  );
