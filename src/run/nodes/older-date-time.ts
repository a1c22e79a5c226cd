// Date & Time 1, whose formats are those of Moment.js.
import type { DateTime } from 'luxon';
import { valueAt } from '../../common/json.ts';
import type { WorkflowNode } from '../../export/workflow.ts';
import { loadLuxon } from '../n8n-logic.ts';
import { asText, group, setting, settingsOf } from '../settings.ts';
import type { Item, Turn } from '../state.ts';
import { asInN8n, modelled, NodeError } from '../stops.ts';
import { dateOnServer, SERVER, timeZoneOf } from '../time-zone.ts';
import { dateSetting, fromText, fromTimestamp } from './date-input.ts';

/** Moment's tokens, and Luxon's for the same. */
const TOKENS: Record<string, string> = {
  ...Object.fromEntries(
    'M MM MMM MMMM H HH h hh m mm s ss SSS X x W WW'.split(' ').map((token) => [token, token]),
  ),
  YYYY: 'yyyy',
  YY: 'yy',
  D: 'd',
  DD: 'dd',
  ddd: 'ccc',
  dddd: 'cccc',
  A: 'a',
  Z: 'ZZ',
  ZZ: 'ZZZ',
  T: "'T'",
};

/** Text in brackets, or a run of one letter. An `o` after it asks for an ordinal. */
const PART = /\[([^[\]]*)\]|([a-z\\])\2*o?/gi;

export function isComputed(node: WorkflowNode): boolean {
  const settings = settingsOf(node);
  const tokens = [...asText(settings.toFormat ?? '').matchAll(PART)].filter(
    ([, literal]) => literal === undefined,
  );
  return (
    !valueAt(settings, ['options', 'fromFormat']) && tokens.every(([token]) => Object.hasOwn(TOKENS, token))
  );
}

function valid(date: DateTime): DateTime {
  if (!date.isValid) throw new NodeError('The date input format could not be recognized');
  return date;
}

function formatted(turn: Turn, value: unknown, index: number): string {
  const { fromTimezone, toTimezone } = group(turn, 'options', index);
  const zoneOf = (chosen: unknown): string =>
    fromTimezone || toTimezone ? asText(chosen || timeZoneOf(turn.run.workflow)) : 'utc';
  const date = valid(fromTimestamp(value as string) ?? fromText(asText(value), zoneOf(fromTimezone)))
    .setZone(zoneOf(toTimezone))
    .setLocale(SERVER.locale);
  return asText(setting(turn, 'toFormat', index)).replace(
    PART,
    (token, literal?: string) => literal ?? date.toFormat(modelled(TOKENS, token, 'the date token')),
  );
}

function calculated(turn: Turn, value: unknown, index: number): string {
  const date = valid(loadLuxon().DateTime.fromJSDate(dateOnServer(value), { zone: 'utc' }));
  const sign = setting(turn, 'operation', index) === 'add' ? 1 : -1;
  const span = {
    [asText(setting(turn, 'timeUnit', index))]: sign * Number(setting(turn, 'duration', index)),
  };
  return asInN8n(() => date.plus(span).toJSDate().toISOString());
}

export function olderDateTime(turn: Turn, item: Item, index: number): Item | Item[] {
  const given = dateSetting(turn, 'value', index);
  const value = loadLuxon().DateTime.isDateTime(given) ? given.toISO() : given;
  const formats = setting(turn, 'action') === 'format';
  if (formats && value === undefined) return [];
  const result = (formats ? formatted : calculated)(turn, value, index);
  return { ...item, json: { ...item.json, [asText(setting(turn, 'dataPropertyName', index))]: result } };
}
