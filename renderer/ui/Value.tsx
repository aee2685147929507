import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { excerptOf, type Piece } from '../../shared/visible-text.ts';
import { t } from './text.ts';
import classes from './ui.module.css';

/** Words about a value, which cannot be taken for one: "no row", "not mapped". */
export function Placeholder({ children }: { children: ReactNode }) {
  return <span className={classes.placeholder}>{children}</span>;
}

function Visible({ pieces }: { pieces: Piece[] }) {
  return pieces.map((piece, place) =>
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

/** A user's key or value, always as text. */
export function Value({ value, against, wrap, limit = wrap ? 2000 : 300, lead = wrap ? 400 : 12 }: Props) {
  if (value === undefined) return <Placeholder>{t('value.absent')}</Placeholder>;
  if (value === null) return <span className={classes.null}>{t('value.null')}</span>;
  if (value === '') return <Placeholder>“” {t('value.empty')}</Placeholder>;

  const { skipped, head, change, tail, more } = excerptOf(value, against ?? value, { limit, lead });
  // In a list, marking values that differ throughout would only colour every row.
  const isMarked = change.length > 0 && (wrap || head.length + tail.length > 0);
  return (
    <span className={classes.value} data-wrap={wrap || undefined}>
      {skipped > 0 && '…'}
      <Visible pieces={head} />
      {isMarked ? (
        <mark>
          <Visible pieces={change} />
        </mark>
      ) : (
        <Visible pieces={change} />
      )}
      <Visible pieces={tail} />
      {more > 0 && <Placeholder>{t('value.more', { count: more })}</Placeholder>}
    </span>
  );
}

/** A key, with the field or member where the record is one. Short of room it loses its start, as keys differ at the end. */
export function RecordName({ name, member }: { name: string; member?: string }) {
  return (
    <span className={classes.name} title={member === undefined ? name : `${name} › ${member}`}>
      <bdi dir="ltr">
        <Value value={name} />
        {member !== undefined && (
          <>
            <Text span c="dimmed">
              {' › '}
            </Text>
            <Value value={member} />
          </>
        )}
      </bdi>
    </span>
  );
}
