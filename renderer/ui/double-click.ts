import type { MouseEvent } from 'react';

/** As the `onClickCapture` of a button whose first click turns it into its opposite, as Run turns into Cancel. */
export function ignoreSecondClick(event: MouseEvent): void {
  if (event.detail <= 1) return;
  event.preventDefault();
  event.stopPropagation();
}
