import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { utf8 } from '../../../../shared/bytes.ts';
import { parseType } from '../../../stores/sql/mysql/column-types.ts';
import { Mapping } from '../mapping.ts';
import { RelatedComparison } from '../related-comparison.ts';
import { packItems } from './collection.ts';

const COLUMNS = { id: 'int', post_id: 'int', tag: 'varchar(9)' };
const columns = Object.entries(COLUMNS).map(([name, declared]) => ({ name, declared, type: parseType(declared) }));
const table = { name: 't', columns, uniqueKeys: [['id']] };

test.for([{ layout: 'list' }, { layout: 'list', orderBy: 'id', limit: 2 }, { layout: 'set', orderBy: 'id', limit: 2 }])(
  'the shortcut confirms only items that the full comparison finds equal, with %j',
  async (settings) => {
    const tags = { key: '{post_id}', rows: 'list', value: 'tag', ...settings };
    const mapping = new Mapping('t', tags, table, { serverZone: 'UTC' });
    const [{ bindings }] = mapping.bindings.relations;
    const texts = ['a', 'é', '', 'null'].map(utf8);
    const items = fc.array(fc.constantFrom(...texts), { minLength: 1, maxLength: 3 });
    let confirmed = 0;
    const property = fc.property(
      items,
      fc.array(fc.constantFrom(...texts, null), { maxLength: 3 }),
      (cached, cells) => {
        const stored = packItems(settings.layout === 'set' ? [...new Set(cached)] : cached);
        const rows = cells.map((cell, at) =>
          Object.assign(
            bindings.columns.map(({ name }) => (name === 'tag' ? cell : String(at))),
            settings.orderBy && { rank: at + 1 },
          ),
        );
        const row = Object.assign(['1'], { related: [rows] });
        if (!mapping.confirmEqual(stored, row)) return;
        confirmed++;
        const full = new RelatedComparison(mapping);
        full.compareRelations(mapping.bindings, mapping.shape.open(stored), row);
        expect([full.differences, [...full.notCompared]]).toEqual([[], []]);
      },
    );
    await fc.assert(property, { seed: 5, numRuns: 3000 });
    expect(confirmed).toBeGreaterThan(30);
  },
);
