import type { DateTime, DateTimeUnit, DurationUnit } from 'luxon';
import type { Json } from '../../common/json.ts';
import { BASE } from '../../export/workflow.ts';
import { loadLuxon, withN8nLogic } from '../n8n-logic.ts';
import { asText, setting } from '../settings.ts';
import type { Executors, Item, Turn } from '../state.ts';
import { asInN8n, modelled, NodeError } from '../stops.ts';
import { SERVER, timeZoneOf } from '../time-zone.ts';
import { dateSetting, fromText, fromTimestamp } from './date-input.ts';
import { eachItem } from './each-item.ts';
import { isComputed, olderDateTime } from './older-date-time.ts';

/** The node's settings for one item. */
interface Settings {
  readonly zone: string;
  readonly now: number;
  readonly value: (path: string) => Json | undefined;
  readonly text: (path: string) => string;
  /** A Luxon date keeps its zone. Any other is moved to `zone`. */
  readonly date: (path: string, zone?: string) => DateTime;
}

function dateOf(turn: Turn, path: string, index: number, zone?: string): DateTime {
  const value = dateSetting(turn, path, index);
  if (loadLuxon().DateTime.isDateTime(value)) return value;
  const format = setting(turn, 'options.fromFormat', index);
  const timestamp = format ? undefined : fromTimestamp(value);
  if (!timestamp && typeof value !== 'string') throw new NodeError('Invalid date format');
  const text = asText(value);
  const date =
    timestamp ??
    (format ? withN8nLogic(() => loadLuxon().DateTime.fromFormat(text, asText(format))) : fromText(text));
  if (!date.isValid) throw new NodeError('Invalid date format');
  // Only the whole hours of an offset east of Greenwich are kept.
  const hours = timestamp ? undefined : /\+(\d\d)/.exec(text)?.[1];
  return date.setZone(zone ?? (hours ? `Etc/GMT-${Number(hours)}` : 'Etc/UTC'));
}

const moved =
  (sign: number) =>
  ({ date, text, value, zone }: Settings): Json => {
    const [start, span] = [date('magnitude', zone), { [text('timeUnit')]: value('duration') }];
    return asInN8n(() => (sign > 0 ? start.plus(span) : start.minus(span)).toString());
  };

const OPERATIONS: Record<string, (settings: Settings) => Json | undefined> = {
  addToDate: moved(1),
  subtractFromDate: moved(-1),
  getCurrentDate({ now, value, zone }) {
    const wanted = asText(value('options.timezone') || zone);
    const date = loadLuxon().DateTime.fromMillis(now, { zone: wanted });
    if (!date.isValid) throw new NodeError(`The timezone ${wanted} is not valid`);
    return (value('includeTime') ? date : date.startOf('day')).toString();
  },
  formatDate({ date, text, value, zone }) {
    const given = value('date');
    if (given == null) return given;
    const format = text(text('format') === 'custom' ? 'customFormat' : 'format');
    return date('date', value('options.timezone') ? zone : undefined)
      .setLocale(SERVER.locale)
      .toFormat(format);
  },
  roundDate({ date, text, zone }) {
    const isUp = text('mode') === 'roundUp';
    const [start, unit] = [date('date', zone), text(isUp ? 'to' : 'toNearest') as DateTimeUnit];
    return asInN8n(() =>
      start
        .plus({ [unit]: Number(isUp) })
        .startOf(unit)
        .toString(),
    );
  },
  getTimeBetweenDates({ date, value, zone }) {
    const [start, end, units] = [date('startDate', zone), date('endDate', zone), value('units')];
    const span = asInN8n(() => end.diff(start, units as DurationUnit[]));
    return value('options.isoString') ? span.toString() : { ...span.toObject() };
  },
  extractDate: ({ date, text, zone }) =>
    date('date', zone).get(text('part').replace(/^week$/, 'weekNumber') as 'day'),
};

function withDate(turn: Turn, item: Item, index: number): Item {
  const value = (path: string): Json | undefined => setting(turn, path, index);
  const result = modelled(
    OPERATIONS,
    value('operation'),
    'the operation',
  )({
    zone: timeZoneOf(turn.run.workflow),
    now: turn.run.meter.now(),
    value,
    text: (path) => asText(value(path)),
    date: (path, zone) => dateOf(turn, path, index, zone),
  });
  const kept = value('options.includeInputFields') ? item : { json: {}, pairedItem: item.pairedItem };
  return { ...kept, json: { ...kept.json, [asText(value('outputFieldName'))]: result } };
}

export default {
  [`${BASE}dateTime`]: {
    when: (node) => node.version >= 2 || isComputed(node),
    execute: (turn) => [
      eachItem(turn, (item, index) => (turn.node.version < 2 ? olderDateTime : withDate)(turn, item, index)),
    ],
  },
} satisfies Executors;
