// Moodle saves what a student pastes into its text box as a web page.
import { decode } from '../../export/read.ts';

export const isOnlineText = (path: string): boolean => /onlinetext\.html?$/i.test(path);

/** All that Moodle's editors write by name. They indent with spaces that do not break, which JSON does not allow. */
const ENTITIES = new Map(Object.entries({ amp: '&', lt: '<', gt: '>', quot: '"', apos: "'", nbsp: ' ' }));

export function pastedText(page: Uint8Array): string {
  const html = decode(page);
  return html
    .slice(Math.max(0, html.search(/<body\b/i)))
    .replace(/<[^<>]*>/g, (tag) => (/^<(?:br|\/p|\/div)\b/i.test(tag) ? '\n' : ''))
    .replace(/&(?:#(\d{1,5}|x[\da-f]{1,5})|(\w{2,4}));/gi, (entity, code?: string, name?: string) =>
      code ? String.fromCodePoint(Number(`0${code}`)) : (ENTITIES.get(name!) ?? entity),
    )
    .replaceAll('\u00A0', ' ');
}
