import type * as Luxon from 'luxon';
import { host } from './wall.ts';

let loaded: typeof Luxon | undefined;

/** Luxon takes longer to compile than many runs take, so it is loaded on first use. */
export function luxon(): typeof Luxon {
  if (!loaded) {
    const { source, zone } = host.dates();
    // oxlint-disable-next-line typescript/no-implied-eval -- this runs inside QuickJS
    loaded = new Function(`${source}\nreturn luxon`)() as typeof Luxon;
    loaded.Settings.defaultZone = zone;
  }
  return loaded;
}

export function isDateTime(value: unknown): value is Luxon.DateTime {
  return loaded?.DateTime.isDateTime(value) ?? false;
}

export function isSpan(value: unknown): boolean {
  return !!loaded && (loaded.Duration.isDuration(value) || loaded.Interval.isInterval(value));
}

/** For `stringify`. n8n gives a node an invalid date as the text `Invalid DateTime`, and not as null. */
export function datesAsText():
  ((this: Record<string, unknown>, key: string, json: unknown) => unknown) | undefined {
  return (
    loaded &&
    function (key, json) {
      return json === null && isDateTime(this[key]) ? 'Invalid DateTime' : json;
    }
  );
}

export const DATE_VARIABLES = {
  $now: (): unknown => luxon().DateTime.now(),
  $today: (): unknown => luxon().DateTime.now().startOf('day'),
  DateTime: (): unknown => luxon().DateTime,
  Duration: (): unknown => luxon().Duration,
  Interval: (): unknown => luxon().Interval,
};
