/** Safari ends a composition before the key that ended it arrives, and marks that key only with this code. */
const HANDLED_BY_IME = 229;

/**
 * While an input method composes, Enter, Escape and the arrows are its own. This keeps them from every handler in
 * the window, those of libraries too, so no field has to check. Call it before anything else listens.
 */
export function leaveKeysToInputMethod(): void {
  window.addEventListener(
    'keydown',
    (event) => {
      if (event.isComposing || event.keyCode === HANDLED_BY_IME) event.stopImmediatePropagation();
    },
    { capture: true },
  );
}
