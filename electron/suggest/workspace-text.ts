import { Document, isMap, isScalar } from 'yaml';
import type { ConnectionSettings } from '../../shared/settings/connection.ts';
import { type Side, sharesKey } from '../../shared/settings/mapping.ts';
import { formatUrl, parseUrl, soleVariable } from '../../shared/settings/url.ts';
import type { Suggestion } from '../../shared/suggestions.ts';

const PASSWORD_VARIABLE = { redis: 'REDIS_PASSWORD', sql: 'DB_PASSWORD' };

/** The connection with its password replaced by a variable, and that variable if one was needed. */
export function withoutPassword(side: Side, url: string): { settings: ConnectionSettings; variable?: string } {
  const parts = parseUrl(side, url);
  if (!parts.password || soleVariable(parts.password)) return { settings: url.trim() };
  const variable = PASSWORD_VARIABLE[side];
  const safe = formatUrl(side, { ...parts, password: `\${${variable}}` });
  const options = {
    ...(side === 'sql' && parts.tls && { tls: true }),
    ...(parts.allowPublicKeyRetrieval && { allowPublicKeyRetrieval: true }),
  };
  return { variable, settings: Object.keys(options).length > 0 ? { url: safe, ...options } : safe };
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
