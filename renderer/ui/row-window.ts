import { useVirtualizer } from '@tanstack/react-virtual';
import { type RefObject, useCallback, useLayoutEffect, useState } from 'react';

export const ROW_HEIGHT = 30;

/** Browsers cap an element's height, so the scroll bar covers this many rows and slides along a longer list. */
const SPAN = 100_000;
const EDGE = 100;

/** Which of `total` rows to draw, and where, under a header of one row's height. */
export function useRowWindow(scroller: RefObject<HTMLElement | null>, total: number) {
  const [slid, setSlid] = useState(0);
  const count = Math.min(total, SPAN);
  const base = Math.min(slid, total - count);
  const virtualizer = useVirtualizer({
    count,
    getScrollElement: () => scroller.current,
    estimateSize: useCallback(() => ROW_HEIGHT, []),
    overscan: 8,
    scrollMargin: ROW_HEIGHT,
    scrollPaddingStart: ROW_HEIGHT,
    useFlushSync: false,
  });
  const items = virtualizer.getVirtualItems();

  function centreOn(index: number): number {
    const next = Math.max(0, Math.min(index - SPAN / 2, total - count));
    setSlid(next);
    return next;
  }

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element || total <= SPAN) return;
    const top = Math.floor(element.scrollTop / ROW_HEIGHT);
    // Scrolling slides the span before it comes to an end, so this is the scroll bar taken to the list's own end.
    if (element.scrollTop === 0) setSlid(0);
    else if (element.scrollTop + element.clientHeight >= element.scrollHeight - 1) setSlid(total - count);
    else if (top < EDGE || top > SPAN - EDGE) element.scrollTop += (base - centreOn(base + top)) * ROW_HEIGHT;
  });

  return {
    height: count * ROW_HEIGHT,
    places: items.map((item) => ({ index: base + item.index, top: item.index * ROW_HEIGHT })),
    reveal(index: number) {
      const near = index >= base + EDGE && index < base + count - EDGE;
      virtualizer.scrollToIndex(index - (near ? base : centreOn(index)));
    },
  };
}
