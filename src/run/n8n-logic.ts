// What the runner takes from n8n's own package. Loading it takes longer than a run, and most runs need none of it.
import type { Settings } from 'luxon';
import { fromN8n } from './installed.ts';
import { parseOnServer, SERVER } from './time-zone.ts';

type Logic = typeof import('n8n-workflow/dist/cjs/errors/node-api.error.js') &
  typeof import('n8n-workflow/dist/cjs/node-parameters/filter-parameter.js') &
  typeof import('n8n-workflow/dist/cjs/type-validation.js') &
  typeof import('n8n-workflow/dist/cjs/utils.js');

/** The package's own entry takes twice as long to load as these, and brings its evaluator with it. */
const MODULES = ['errors/node-api.error', 'node-parameters/filter-parameter', 'type-validation', 'utils'];

const STRINGS = './extensions/string-extensions.js';

/** Each module that this file may load. */
export const ENTRIES: readonly string[] = [...MODULES.map((name) => `./${name}.js`), STRINGS, 'luxon'];

let loaded: { logic: Logic; luxon: typeof Settings } | undefined;
let zone: string | undefined;

let dates: typeof import('luxon') | undefined;

export const loadLuxon = (): typeof import('luxon') => (dates ??= fromN8n('luxon') as typeof import('luxon'));

function load(): NonNullable<typeof loaded> {
  return {
    logic: Object.assign({}, ...MODULES.map((name) => fromN8n(`./${name}.js`) as object)) as Logic,
    luxon: loadLuxon().Settings,
  };
}

export function loadN8nLogic(): Logic {
  return (loaded ??= load()).logic;
}

/** One of the methods that expressions have on text. */
export function textHelper(name: string, text: string, values: unknown[]): unknown {
  type Strings = typeof import('n8n-workflow/dist/cjs/extensions/string-extensions.js');
  const { stringExtensions } = fromN8n(STRINGS) as Strings;
  return stringExtensions.functions[name]!(text, values) as unknown;
}

/** A workflow can write a failure's message to a row, so it is the one that n8n gives for the HTTP status. */
export function statusMessage(status: number): string {
  const { NodeApiError } = loadN8nLogic();
  return new NodeApiError({} as never, {}, { httpCode: `${status}` }).message;
}

/** Sets the zone in which `withN8nLogic` reads a date that names none, during synchronous work. */
export function inWorkflowZone<T>(name: string, work: () => T): T {
  const outer = zone;
  zone = name;
  try {
    return work();
  } finally {
    zone = outer;
  }
}

/** n8n's logic reads dates with Luxon's defaults and then with `Date.parse`, which the program around us shares. */
export function withN8nLogic<T>(work: (logic: Logic) => T): T {
  const { logic, luxon } = (loaded ??= load());
  const { defaultZone, defaultLocale } = luxon;
  const { parse } = Date;
  luxon.defaultZone = zone ?? defaultZone;
  luxon.defaultLocale = SERVER.locale;
  Date.parse = parseOnServer;
  try {
    return work(logic);
  } finally {
    Date.parse = parse;
    Object.assign(luxon, { defaultZone, defaultLocale });
  }
}
