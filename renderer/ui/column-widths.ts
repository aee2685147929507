import { useState } from 'react';
import { recall, remember } from './remembered.ts';

export const NARROWEST = 48;

/** Pixels, or a share of what is left, such as `2fr`. One share by default. */
export type Width = number | `${number}fr`;

interface Sized {
  id: string;
  width?: Width;
}

/** The widths after the edge at the right of column `place` has moved. The columns beyond it give way, nearest first. */
export function moveEdge(pixels: number[], place: number, by: number): number[] {
  const own = pixels[place] ?? 0;
  const wanted = Math.max(by, Math.min(0, NARROWEST - own));
  let owed = wanted;
  const beyond = pixels.slice(place + 1).map((width) => {
    const given = Math.min(owed, Math.max(0, width - NARROWEST));
    owed -= given;
    return width - given;
  });
  return [...pixels.slice(0, place), own + wanted - owed, ...beyond];
}

const sharesOf = ({ width = '1fr' }: Sized) => (typeof width === 'number' ? 0 : Number.parseFloat(width));
const sum = (numbers: number[]) => numbers.reduce((a, b) => a + b, 0);

/** A table's grid tracks, as the user last set them. Shares stay shares, so the table fills a window of any size. */
export function useColumnWidths(table: string, columns: Sized[]) {
  const name = `keyrow-columns-${table}`;
  const [stored, setStored] = useState(() => recall(name) ?? '');
  const chosen = new URLSearchParams(stored);
  function store(widths: string) {
    setStored(widths);
    remember(name, widths);
  }

  return {
    tracks: columns.map((column) => {
      const size = Number(chosen.get(column.id)) || undefined;
      return typeof column.width === 'number'
        ? `${size ?? column.width}px`
        : `minmax(${NARROWEST}px, ${size ?? sharesOf(column)}fr)`;
    }),
    /** Takes every column's width on screen. */
    resize(pixels: number[]) {
      const shared = sum(columns.map((column, at) => (sharesOf(column) ? (pixels[at] ?? 0) : 0)));
      const sharePerPixel = sum(columns.map(sharesOf)) / shared;
      for (const [at, column] of columns.entries()) {
        const width = pixels[at] ?? 0;
        chosen.set(column.id, sharesOf(column) ? (width * sharePerPixel).toFixed(4) : width.toFixed());
      }
      store(String(chosen));
    },
    reset: () => store(''),
  };
}

export type ColumnWidths = ReturnType<typeof useColumnWidths>;
