import { UnstyledButton } from '@mantine/core';
import { ChevronDown, ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { type AlignedItem, type AlignedRelation, type RecordView, relationDiffers } from '../../../shared/findings.ts';
import { SideName } from '../../ui/marks.tsx';
import { Placeholder, Value } from '../../ui/Value.tsx';
import classes from './compare.module.css';
import { FieldRow, indent, Sign } from './FieldRow.tsx';
import { t } from './text.ts';

/** In a record of more lines than this, what is equal starts folded. */
const MOST_UNFOLDED = 16;

interface Place {
  record: RecordView;
  depth: number;
}

const lineCount = ({ fields, related }: Pick<AlignedItem, 'fields' | 'related'>): number =>
  related.flatMap(({ items }) => items).reduce((sum, item) => sum + lineCount(item), fields.length);

const isBig = (record: RecordView) => lineCount(record) > MOST_UNFOLDED;

/** Items can be too many or too few only where both sides were read. */
const isPaired = ({ hasKey, hasRow, status }: RecordView) => hasKey && hasRow && status !== 'unreadable';

function problemOf({ verdict, misplaced }: AlignedItem, table: string): string | undefined {
  if (verdict === 'extra' || verdict === 'missing') return t(`record.${verdict}`, { table });
  return misplaced && t('record.order', misplaced);
}

function Remark({ depth, isProblem, children }: { depth: number; isProblem?: boolean; children: ReactNode }) {
  return (
    <tr data-verdict={isProblem ? 'different' : undefined}>
      <td colSpan={4}>
        <div style={indent(depth)}>{children}</div>
      </td>
    </tr>
  );
}

interface BranchProps extends Place {
  name: ReactNode;
  about?: ReactNode;
  differs: boolean;
  folded: boolean;
  children: ReactNode;
}

function Branch({ record, depth, name, about, differs, folded, children }: BranchProps) {
  const [chosen, setChosen] = useState<boolean>();
  const open = chosen ?? !folded;
  return (
    <>
      <tr className={classes.branchRow}>
        <th scope="row" colSpan={2}>
          <UnstyledButton
            className={classes.branch}
            style={indent(depth)}
            aria-expanded={open}
            onClick={() => setChosen(!open)}
          >
            {open ? <ChevronDown size={13} /> : <ChevronRight size={13} />}
            <b>{name}</b>
          </UnstyledButton>
        </th>
        <td className={classes.sign}>{isPaired(record) && <Sign verdict={differs ? 'different' : 'same'} />}</td>
        <td>
          <span className={classes.remark}>{about}</span>
        </td>
      </tr>
      {open && children}
    </>
  );
}

function ItemRows({ item, table, record, depth }: Place & { item: AlignedItem; table: string }) {
  const problem = isPaired(record) && problemOf(item, table);
  const sides = { status: record.status, hasKey: item.verdict !== 'missing', hasRow: item.verdict !== 'extra' };
  return (
    <>
      {problem && (
        <Remark depth={depth} isProblem>
          {problem}
        </Remark>
      )}
      {item.fields.map((line) => (
        <FieldRow
          key={JSON.stringify([line.field, line.column])}
          line={{ ...line, column: line.column?.replace(`${table}.`, '') }}
          record={sides}
          depth={depth}
        />
      ))}
      <RelatedRows related={item.related} record={record} depth={depth} />
    </>
  );
}

function ListRows({ relation: { items, table, total }, record, depth }: Place & { relation: AlignedRelation }) {
  const [showsEqual, setShowsEqual] = useState(false);
  const isEqual = ({ verdict, misplaced }: AlignedItem) => verdict === 'same' && !misplaced;
  const folds = isBig(record);
  const equal = items.filter(isEqual).length;
  const hidesEqual = !showsEqual && equal > MOST_UNFOLDED / 2 && equal < items.length;
  return (
    <>
      {items.map((item, place) => {
        if (hidesEqual && isEqual(item)) return null;
        const key = `${place} ${item.path}`;
        const [only, ...others] = item.fields;
        if (only && others.length + item.related.length === 0 && isEqual(item)) {
          const line = { ...only, field: item.path, column: undefined };
          return <FieldRow key={key} line={line} record={record} depth={depth} />;
        }
        return (
          <Branch
            key={key}
            record={record}
            depth={depth}
            name={<Value value={item.path} wrap />}
            differs={!isEqual(item)}
            folded={folds && (isEqual(item) || !isPaired(record))}
          >
            <ItemRows item={item} table={table} record={record} depth={depth + 1} />
          </Branch>
        );
      })}
      {hidesEqual && (
        <Remark depth={depth}>
          <UnstyledButton className={classes.branch} onClick={() => setShowsEqual(true)}>
            <ChevronRight size={13} />
            {t('record.showEqual', { count: equal })}
          </UnstyledButton>
        </Remark>
      )}
      {total > items.length && (
        <Remark depth={depth}>
          <Placeholder>{t('record.moreItems', { count: total - items.length })}</Placeholder>
        </Remark>
      )}
    </>
  );
}

function RelationRows({ relation, record, depth }: Place & { relation: AlignedRelation }) {
  const { path, table, many, loaded, items, total } = relation;
  const name = path ? <Value value={path} wrap /> : t('record.list');
  const source = <SideName side="sql">{table}</SideName>;
  const [first] = items;
  if (!first) {
    const lack = record.status === 'unreadable' ? 'notCompared' : loaded || !record.hasKey ? 'noItems' : 'notLoaded';
    return (
      <Remark depth={depth}>
        {name} <Placeholder>{t(`record.${lack}`)}</Placeholder>
      </Remark>
    );
  }
  const differs = relationDiffers(relation);
  return (
    <Branch
      record={record}
      depth={depth}
      name={name}
      about={
        <>
          {source} {many && ` · ${t('record.items', { count: total })}`}
        </>
      }
      differs={differs}
      folded={!differs && path !== '' && isBig(record)}
    >
      {many ? (
        <ListRows relation={relation} record={record} depth={depth + 1} />
      ) : (
        <ItemRows item={first} table={table} record={record} depth={depth + 1} />
      )}
    </Branch>
  );
}

/** The tree below a record's own fields, as rows of its table: each item beside its row of a related table. */
export function RelatedRows({ related, ...place }: Place & { related: AlignedRelation[] }) {
  return related.map((relation) => <RelationRows key={relation.path} relation={relation} {...place} />);
}
