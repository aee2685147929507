import { type ReactNode, useMemo, useState } from 'react';
import type { ChangeView, PlanSummary } from '../../../shared/changes.ts';
import { DataTable } from '../../ui/DataTable.tsx';
import fields from '../../ui/fields.module.css';
import type { RowSource } from '../../ui/paged-rows.ts';
import { RecordName } from '../../ui/RecordName.tsx';
import { Value } from '../../ui/Value.tsx';
import { changeColumns } from './change-columns.tsx';
import classes from './plans.module.css';
import { t } from './text.ts';
import { linesOf } from './worded-lines.ts';

const idOf = ({ action, mapping, key, member }: ChangeView) => JSON.stringify([action, mapping, key, member]);

interface Props {
  changes: RowSource<ChangeView>;
  targets: PlanSummary['targets'];
  empty?: ReactNode;
}

/** Changes, planned or made, above every field of the chosen one. */
export function ChangeList({ changes, targets, empty }: Props) {
  const inRedis = targets.some(({ side }) => side === 'redis');
  const columns = useMemo(() => changeColumns.filter(({ id }) => inRedis || id !== 'ttl'), [inRedis]);
  const [chosen, setChosen] = useState<ChangeView>();
  const shown = chosen ?? changes.at(0);
  return (
    <>
      <DataTable
        name="changes"
        label={t('changes')}
        columns={columns}
        rows={changes}
        rowId={idOf}
        activeId={shown ? idOf(shown) : null}
        onActivate={setChosen}
        empty={empty}
      />
      {shown && shown.fields.length > 0 && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard has to reach it
        <section className={classes.detail} aria-label={t('detail')} tabIndex={0}>
          <table className={fields.fields}>
            <thead>
              <tr>
                <th className={classes.subject}>
                  <RecordName name={shown.key} member={shown.member} />
                </th>
                <th>{t('columns.before')}</th>
                <th>{t('columns.after')}</th>
              </tr>
            </thead>
            <tbody>
              {linesOf(shown).map(({ name, before, after }) => (
                <tr key={name}>
                  <td>{name && <Value value={name} wrap />}</td>
                  <td>
                    <Value value={before} against={after} wrap />
                  </td>
                  <td>
                    <Value value={after} against={before} wrap />
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        </section>
      )}
    </>
  );
}
