import { isObject, valueAt } from '../../common/json.ts';
import { digest, nextSeed, randomUuid, recode } from '../bytes.ts';
import { readsFor } from '../expression/reads.ts';
import type { Reads } from '../expression/variables.ts';
import { installedFile, isBuiltin } from '../installed.ts';
import { jsonErrorOf } from '../json-error.ts';
import { textHelper } from '../n8n-logic.ts';
import type { Turn } from '../state.ts';
import { LimitError, modelled, tooDeep } from '../stops.ts';
import { parseOnServer, ServerDate, timeZoneOf } from '../time-zone.ts';
import { HELPERS, NODE_GLOBALS } from './guest.generated.ts';
import { intl } from './intl.ts';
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
