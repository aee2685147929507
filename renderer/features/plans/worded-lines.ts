import type { ChangeView } from '../../../shared/changes.ts';
import { t } from './text.ts';

type Line = ChangeView['fields'][number];

const MORE = /^([\d,]+) more$/;
const EXPIRY = /^(never|\d{4}-\d\d-\d\dT[\d:.]+Z)$/;

const more = (text: Line['before']) =>
  text?.replace(MORE, (_, count: string) => t('lines.more', { count: Number(count.replaceAll(',', '')) }));

const expiry = (text: string) => (text === 'never' ? t('lines.never') : text);

function wordLine(line: Line): Line {
  const { name } = line;
  const [before, after] = [line.before ?? '', line.after ?? ''];
  if (before === 'not kept: this cannot be undone') return { ...line, before: t('lines.notKept') };
  if (name === '…' && MORE.test(before || after)) return { name, before: more(line.before), after: more(line.after) };
  if (name === 'replaces' && /^a [\w-]+$/.test(before) && line.after === undefined)
    return { name: t('lines.replaces'), before: t('lines.ofType', { type: before.slice(2) }) };
  if (before.startsWith('pending for ') && after === 'acknowledged')
    return { name, before: t('lines.pending', { consumer: before.slice(12) }), after: t('lines.acknowledged') };
  if (name.endsWith(' expires') && EXPIRY.test(before) && EXPIRY.test(after))
    return { name: t('lines.expires', { field: name.slice(0, -8) }), before: expiry(before), after: expiry(after) };
  return line;
}

/**
 * A change's lines in the window's language. History holds a key edit's remarks in English, among the user's own
 * values, so only a whole line of a known shape is taken for one.
 */
export const linesOf = ({ mapping, fields }: ChangeView): Line[] => (mapping ? fields : fields.map(wordLine));
