import { isObject, valueAt } from '../../common/json.ts';
import { digest, nextSeed, randomUuid, recode } from '../bytes.ts';
import { readsFor } from '../expression/reads.ts';
import type { Reads } from '../expression/variables.ts';
import { installedFile, isBuiltin } from '../installed.ts';
import { jsonErrorOf } from '../json-error.ts';
import { COST, type Meter } from '../meter.ts';
import { textHelper } from '../n8n-logic.ts';
import type { Turn } from '../state.ts';
import { LimitError, modelled, tooDeep } from '../stops.ts';
import { parseOnServer, SERVER, ServerDate, timeZoneOf } from '../time-zone.ts';
import { HELPERS, NODE_GLOBALS } from './guest.generated.ts';
import type { Host, Library, Numbered } from './protocol.ts';
import { inV8Words, type Place } from '../expression/wording.ts';

export function outOfMemory(): LimitError {
  return new LimitError('memory', 'the code ran out of memory');
}

const ids = new WeakMap<object, number>();
let lastId = 0;

function numbered<T extends object>(value: T): Numbered<T> {
  if (!ids.has(value)) ids.set(value, ++lastId);
  return [ids.get(value)!, value];
}

/** What the sandbox may ask while one node runs. */
export function hostFor(turn: Turn, placeOf: (stack: string) => Place | undefined): Host {
  const { run, node } = turn;
  const keyOf = (scope: string): string => (scope === 'node' ? `node:${node.name}` : 'global');
  const reads = readsFor(turn);
  const services: Omit<Host, keyof Reads> = {
    numberedOutput(...where) {
      const [id, items] = numbered(reads.output(...where));
      return [id, items.map(numbered)];
    },
    numberedItem(read, ...where) {
      const find: Reads['outputItem'] | undefined = Object.hasOwn(reads, read)
        ? reads[read].bind(reads)
        : undefined;
      const item = find?.(...where);
      return item && numbered(item);
    },
    textHelper,
    library: (name) => modelled(LIBRARIES, name, 'the library')(),
    allowsModule(name) {
      const allowed =
        run.options.env?.[`NODE_FUNCTION_ALLOW_${isBuiltin(name) ? 'BUILTIN' : 'EXTERNAL'}`] ?? '';
      return allowed.split(',').some((entry) => ['*', name].includes(entry.trim()));
    },
    recode,
    digest,
    randomUuid: () => randomUuid(run),
    sleep: (milliseconds) => void (run.meter.waited += milliseconds / 1000),
    jsonError: jsonErrorOf,
    reword(name, message, stack) {
      if (name === 'InternalError') throw message === 'stack overflow' ? tooDeep() : outOfMemory();
      return inV8Words(message, placeOf(stack));
    },
    staticData(scope) {
      const data =
        run.staticData.get(keyOf(scope)) ?? valueAt(run.workflow.json, ['staticData', keyOf(scope)]);
      return isObject(data) ? data : {};
    },
    keepStaticData: (scope, data) => void run.staticData.set(keyOf(scope), run.spend(data)),
    dates: () => ({ source: installedFile('luxon').toString(), zone: timeZoneOf(run.workflow) }),
    seed: () => Number.parseInt(nextSeed(run).slice(0, 8), 16),
    now: () => run.meter.now(),
    parseDate: parseOnServer,
    dateText: (time) => String(new ServerDate(time)),
    intl: (...question) => intl(run.meter, ...question),
  };
  return Object.assign(reads, services);
}

const LIBRARIES: Record<Library, () => string> = {
  helpers: () => HELPERS,
  node: () => NODE_GLOBALS,
  jmespath: () => installedFile('jmespath').toString(),
  text: () => installedFile('text').toString(),
};

type Formatter = Record<string, (...values: unknown[]) => unknown>;
type Format = (locale: string[], options: object) => object;

const FORMATS: Record<string, Format> = {
  DateTimeFormat: (locale, options) => new Intl.DateTimeFormat(locale, options),
  NumberFormat: (locale, options) => new Intl.NumberFormat(locale, options),
  Collator: (locale, options) => new Intl.Collator(locale, options),
  Date: (locale, options) => ({
    toLocaleString: (time: number) => new Date(time).toLocaleString(locale, options),
    toLocaleDateString: (time: number) => new Date(time).toLocaleDateString(locale, options),
    toLocaleTimeString: (time: number) => new Date(time).toLocaleTimeString(locale, options),
  }),
};

const METHODS = /^(?:format|formatToParts|resolvedOptions|compare|toLocale(?:Date|Time)?String)$/;

/** Each formatter takes a tenth of a millisecond to make, and Luxon asks one again and again. */
let latest: { key: string; formatter: Formatter; meter?: Meter } | undefined;

function intl(
  meter: Meter,
  format: string,
  method: string,
  locale: unknown,
  options: unknown,
  values: unknown[],
): unknown {
  const key = JSON.stringify([format, locale, options]);
  const isKept = latest?.key === key && latest.meter === meter;
  // Date's own methods make a formatter each time.
  if (!isKept || format === 'Date') meter.charge(COST.formatter);
  if (latest?.key !== key) {
    const locales = [locale ?? [], SERVER.locale].flat() as string[];
    const formatter = modelled(
      FORMATS,
      format,
      'Intl',
    )(locales, { timeZone: SERVER.zone, ...(options as object) });
    latest = { key, formatter: formatter as Formatter };
  }
  latest.meter = meter;
  const isOfNow = format === 'DateTimeFormat' && values[0] == null;
  return METHODS.test(method) ? latest.formatter[method]!(...(isOfNow ? [meter.now()] : values)) : undefined;
}
