// n8n has two zones: the workflow's, for Luxon, and its server's, for JavaScript's own `Date`.
import { valueAt } from '../common/json.ts';
import type { Workflow } from '../export/workflow.ts';

/** n8n's own default, unless the workflow has a time zone. */
export function timeZoneOf({ json }: Workflow): string {
  const zone = valueAt(json, ['settings', 'timezone']);
  return typeof zone === 'string' && zone !== 'DEFAULT' ? zone : 'America/New_York';
}

/** That of n8n's Docker image. The machine's own zone and language never show in a run. */
export const SERVER = { zone: 'UTC', locale: 'en-US' } as const;

/** Taken before `withN8nLogic` replaces it. */
const { parse } = Date;

/** V8 skips text in brackets, and words before the first digit. */
const SKIPPED = /\([^)]*\)?|^[^\d(]+/g;
const ZONE_NAME = /(?<![a-z])(?:z|utc?|gmt|[ecmp][sd]t)(?![a-z])/i;
/** After the time, a sign starts an offset, unless it joins the parts of a date. */
const OFFSET = /\+|(?::[\d.]*|[ap]m|\W)-/i;
const ISO_DAY = /^\d{4}-\d\d-\d\d$/;

function namesItsZone(written: string): boolean {
  const text = written.replace(SKIPPED, ' ');
  return ZONE_NAME.test(text) || (text.includes(':') && OFFSET.test(text.slice(text.indexOf(':'))));
}

/** `Date.parse` as on the server. */
export function parseOnServer(text: string): number {
  const time = parse(text);
  if (Number.isNaN(time) || ISO_DAY.test(text) || namesItsZone(text)) return time;
  return parse(/\dT\d/i.test(text) ? `${text}Z` : `${text.replace(/\([^)]*\)?/g, ' ')} UTC`);
}

/** A date that an expression gave. As text, it is in the server's zone. */
export class ServerDate extends Date {
  override toString(): string {
    const [weekday, day, month, year, time] = this.toUTCString().split(/,? /);
    return time
      ? `${weekday} ${month} ${day} ${year} ${time} GMT+0000 (Coordinated Universal Time)`
      : 'Invalid Date';
  }
}

/** `new Date(value)` as on the server. */
export function dateOnServer(value: unknown): Date {
  const isTime = typeof value === 'number' || value === null || value instanceof Date;
  return new Date(isTime ? Number(value) : parseOnServer(String(value as string)));
}
