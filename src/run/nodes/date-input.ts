// How both versions of Date & Time read a date.
import type { DateTime } from 'luxon';
import type { Json } from '../../common/json.ts';
import { evaluateAsDate } from '../expression/evaluate.ts';
import { loadLuxon } from '../n8n-logic.ts';
import { asText, settingsOf } from '../settings.ts';
import type { Turn } from '../state.ts';
import { dateOnServer } from '../time-zone.ts';

export function dateSetting(turn: Turn, name: string, index: number): DateTime | Json | undefined {
  const value = evaluateAsDate(settingsOf(turn.node)[name], turn, index);
  if (!Array.isArray(value) || value.length !== 2) return value;
  return loadLuxon().DateTime.fromISO(asText(value[0]), { zone: asText(value[1]) });
}

/** A whole number of up to 11 digits is in seconds, as is any with a fraction. */
export function fromTimestamp(value: Json | undefined): DateTime | undefined {
  const number = Number(value);
  const time = Number.isInteger(number) ? number : number * 1000;
  if (!Number.isInteger(time)) return undefined;
  return loadLuxon().DateTime.fromMillis(String(time).length < 12 ? time * 1000 : time, { zone: 'utc' });
}

/** ISO text that names no offset is in `zone`. Other forms are read as JavaScript reads them. */
export function fromText(text: string, zone = 'utc'): DateTime {
  const dates = loadLuxon().DateTime;
  if (!/^\d{4}-\d\d(?:-\d\d(?:[T ]\d\d[\d:.]*(?:Z|[+-][\d:]+)?)?)?$/.test(text))
    return dates.fromJSDate(dateOnServer(text), { zone });
  return dates.fromISO(text.replace(' ', 'T'), { zone });
}
