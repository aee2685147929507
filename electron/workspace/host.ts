import type { Purpose } from '../../shared/api/workspace.ts';

/** The system's keyring. */
export interface Vault {
  encrypt(secret: string): Promise<Uint8Array>;
  /** Rejects if the secret can no longer be read, which means "ask again". */
  decrypt(sealed: Uint8Array): Promise<string>;
}

/** What a shell lends the backend. */
export interface Host {
  /** Holds history and saved workspaces. It may not exist yet. */
  readonly dataFolder: string;
  /** Absent where there is no real keyring: passwords then stay in memory. */
  readonly vault?: Vault;
  log(message: string): void;
  /** The system's file dialog, where the shell has one. Resolves to undefined if cancelled. */
  choosePath?(request: { purpose: Purpose; suggested?: string }): Promise<string | undefined>;
}
