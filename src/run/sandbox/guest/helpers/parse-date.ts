import type { DateTime } from 'luxon';

const STANDARDS = ['fromISO', 'fromHTTP', 'fromRFC2822', 'fromSQL'] as const;

/** A date in one of the standard forms, which keeps its offset, or else as JavaScript reads it. */
export function parseDate(dates: typeof DateTime, written: string): DateTime {
  const text = written.trim();
  for (const standard of STANDARDS) {
    const date = dates[standard](text, { setZone: true });
    if (date.isValid) return date;
  }
  return dates.fromJSDate(new Date(text));
}
