import { Document, isMap, isScalar } from 'yaml';
import { serverForm, withUrl } from '../../../shared/connection-form.ts';
import type { ConnectionSettings } from '../../../shared/settings/connection.ts';
import { type Side, sharesKey } from '../../../shared/settings/mapping.ts';
import type { Suggestion } from '../../../shared/suggestions.ts';
import { settingsOf } from '../../workspace/form-write.ts';

/** The connection as the form would write it, and the variables that stand for its secrets. */
export function withoutPassword(side: Side, url: string): { settings: ConnectionSettings; variables: string[] } {
  const secrets = new Map<string, string>();
  return { settings: settingsOf(side, withUrl(serverForm(), side, url), secrets), variables: [...secrets.keys()] };
}

function describe({ settings, evidence: { sampled, withRow, fields } }: Suggestion): string {
  const unit = sharesKey(settings.layout) ? (settings.layout === 'hash-field' ? 'hash fields' : 'members') : 'keys';
  const agreeing = fields.filter((field) => field.agrees).length;
  return `${withRow} of ${sampled} sampled ${unit} have a row; ${agreeing} of ${fields.length} ${fields.length === 1 ? 'field agrees' : 'fields agree'}`;
}

/** A workspace file, or without connections just its mappings, with the evidence above each. */
export function workspaceText(suggestions: Suggestion[], connections?: Record<Side, ConnectionSettings>): string {
  const mappings = new Map(suggestions.map(({ name, settings }) => [name, settings]));
  const document = new Document({ ...(connections && { version: 1, ...connections }), mappings });
  document.commentBefore =
    ' These mappings only compare. To repair, add "truth: sql" (Redis is a cache) or "truth: redis" to each.';
  const listed = document.get('mappings');
  for (const [index, { key }] of isMap(listed) ? listed.items.entries() : []) {
    const suggestion = suggestions[index];
    if (isScalar(key) && suggestion) key.commentBefore = ` ${describe(suggestion)}`;
  }
  return document.toString({ lineWidth: 0 }).trimEnd();
}
