import type { Bytes } from '../../../../shared/bytes.ts';
import type { KeyInfo } from '../../../../shared/keys/values.ts';

export interface ViewerProps {
  name: Bytes;
  /** A new object whenever the key may have changed. */
  info: KeyInfo;
  /** The field or member that is picked. */
  member?: Bytes;
  onPick(member: Bytes): void;
}
