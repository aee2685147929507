import type { ReactNode } from 'react';
import { t } from './text.ts';
import classes from './ui.module.css';
import { splitChange, visiblePieces } from './visible-text.ts';

/** Words about a value, which cannot be taken for one: "no row", "not mapped". */
export function Placeholder({ children }: { children: ReactNode }) {
  return <span className={classes.placeholder}>{children}</span>;
}

function Visible({ text, inner }: { text: string; inner?: boolean }) {
  // The spaces beside a change are ordinary ones; only those at the ends of the whole value need a stand-in.
  if (inner && !/[^ -~]/.test(text)) return text;
  return visiblePieces(text).map((piece, place) =>
    piece.standIn ? (
      // biome-ignore lint/suspicious/noArrayIndexKey: pieces have no identity but their place
      <span key={place} className={classes.standIn}>
        {piece.text}
      </span>
    ) : (
      piece.text
    ),
  );
}

interface Props {
  /** Null is NULL, and undefined is absent. */
  value: string | null | undefined;
  /** The value on the other side: what differs from it is highlighted. */
  against?: string | null;
  /** Over several lines, where the default is one. */
  wrap?: boolean;
  /** Characters to show at most. */
  limit?: number;
  /** Characters to keep before a highlighted change, so that it stays in view. */
  lead?: number;
}

/** Splitting more than this into words would stall the window. */
const LONGEST_COMPARED = 100_000;

/** A user's key or value, always as text. */
export function Value({ value, against, wrap, limit = wrap ? 2000 : 300, lead = wrap ? 400 : 12 }: Props) {
  if (value === undefined) return <Placeholder>{t('value.absent')}</Placeholder>;
  if (value === null) return <span className={classes.null}>{t('value.null')}</span>;
  if (value === '') return <Placeholder>“” {t('value.empty')}</Placeholder>;

  const comparable = typeof against === 'string' && value.length + against.length <= LONGEST_COMPARED;
  const [head, differing, tail] = comparable ? splitChange(value, against) : [value, '', ''];
  // In a list, marking values that differ throughout would only colour every row.
  const change = wrap || head || tail ? differing : '';
  // A change far into a long value would be cut off, so the start gives way to it.
  const skipped = comparable && value !== against && head.length > lead + 1 ? head.length - lead : 0;
  const part = (text: string, from: number) =>
    text.slice(Math.max(0, skipped - from), Math.max(0, skipped + limit - from));
  const more = value.length - skipped - limit;
  return (
    <span className={classes.value} data-wrap={wrap || undefined}>
      {skipped > 0 && '…'}
      <Visible
        text={change ? part(head, 0) : part(value, 0)}
        inner={change !== '' || (skipped > 0 && !value.endsWith(' '))}
      />
      {change && (
        <>
          <mark>
            <Visible text={part(change, head.length)} />
          </mark>
          <Visible text={part(tail, head.length + change.length)} inner />
        </>
      )}
      {more > 0 && <Placeholder>{t('value.more', { count: more })}</Placeholder>}
    </span>
  );
}
