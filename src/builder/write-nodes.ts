import type { JsonObject } from '../common/json.ts';
import { UserError } from '../common/user-error.ts';
import { ON_ERROR } from '../export/workflow.ts';
import { lookUp } from '../nodes/catalog/catalog.ts';
import { stableId } from './ids.ts';
import { checkKeys } from './options.ts';
import { misspeltCredential } from './parameters/credentials.ts';
import { Routes, sourcesFirst } from './routes.ts';
import { toParameters, type RowMarks, type Scope } from './scope.ts';
import { SLOTS, TAB_SETTINGS, type NodeSettings, type TabSettings } from './settings.ts';
import type { Shape } from './shape.ts';
import type { Link, Step } from './step.ts';

/** What the editor keeps about a node besides what it does. Whatever is left out is worked out. */
export interface Placement {
  /** `[x, y]`. */
  readonly at?: readonly number[];
  readonly id?: string;
  /** For each field or condition in turn: its id, or all its marks. */
  readonly rows?: readonly (string | RowMarks)[];
  /** For each output, the order of the nodes that it leads to. Execution order `v0` runs them so. */
  readonly order?: readonly (readonly string[])[];
}

/** The steps as n8n's `nodes`. Each is written after those that lead to it, since it reads their fields. */
export function writeNodes(
  title: string,
  steps: readonly Step[],
  links: readonly Link[],
  canvas: ReadonlyMap<string, Placement>,
): JsonObject[] {
  const stepNamed = new Map(steps.map((step) => [step.name, step]));
  const sources = new Map(steps.map(({ name }): [string, Link[]] => [name, []]));
  for (const link of links) if (link.kind === 'main' && !link.byName) sources.get(link.to!)!.push(link);
  const routes = new Routes();

  const scopeOf = ({ name, isSubNode }: Step): Scope => ({
    input: routes.arrive(name, sources.get(name)!),
    earlier(other): Shape {
      // A sub-node runs as part of whichever node uses it.
      const shape = isSubNode && stepNamed.has(other) ? 'unknown' : routes.shapeBefore(name, other);
      if (shape) return shape;
      throw new UserError(`it reads "${other}", but no node of that name runs before it`);
    },
    marks(row) {
      const marks = canvas.get(name)?.rows?.[row] ?? stableId(title, name, row);
      return typeof marks === 'string' ? { id: marks } : marks;
    },
  });

  function write(step: Step): JsonObject {
    const { name, definition, settings } = step;
    const { at, id = stableId(title, name) } = canvas.get(name) ?? {};
    const scope = scopeOf(step);
    const { parameters, shape } = definition.write(scope);
    checkSettings(step);
    const all = { ...parameters, ...toParameters(settings.untypedParameters ?? {}, scope) };
    checkCredentials(step, all);
    routes.leave(name, shape, definition.exits);
    return {
      parameters: all,
      type: definition.type,
      typeVersion: definition.version,
      position: at && [...at],
      id,
      name,
      ...settingsJson(settings),
    };
  }

  const written = new Map<string, JsonObject>();
  for (const name of sourcesFirst(sources)) {
    try {
      written.set(name, write(stepNamed.get(name)!));
    } catch (cause) {
      throw new UserError(`node "${name}": ${cause instanceof Error ? cause.message : String(cause)}`, {
        cause,
      });
    }
  }
  return steps.map(({ name }) => written.get(name)!);
}

const TAB_KEYS = Object.keys(TAB_SETTINGS) as (keyof TabSettings)[];

/** The settings that any node takes. */
const SETTINGS = [
  ...TAB_KEYS,
  ...Object.keys(SLOTS),
  'credentials',
  'onError',
  'untypedParameters',
  'untypedSettings',
];

/** With those of the short forms that take no function or expression. */
const SETTING_TYPES: Readonly<Record<string, string>> = {
  ...TAB_SETTINGS,
  batchSize: 'number',
  eachItem: 'boolean',
  ignoreCase: 'boolean',
  includeOtherFields: 'boolean',
  looseTypeValidation: 'boolean',
  mayEndEarly: 'boolean',
  otherwise: 'boolean',
};

/** n8n takes a setting of the wrong form for its default, so a slip would show only when it matters. */
function checkSettings({ definition: { options = [], version, versions }, settings }: Step): void {
  checkKeys(settings, [...options, ...(versions ? ['version'] : []), ...SETTINGS], 'it has no setting');
  for (const [key, value] of Object.entries(settings)) {
    const type = SETTING_TYPES[key];
    if (type && !['undefined', type].includes(typeof value))
      throw new UserError(`its setting "${key}" must be a ${type}`);
  }
  if (settings.onError !== undefined && !ON_ERROR.includes(settings.onError))
    throw new UserError(`its onError must be a branch, or one of ${ON_ERROR.join(', ')}`);
  if (versions && !versions.includes(version!))
    throw new UserError(`its version must be one of ${versions.join(', ')}. For another, use node()`);
}

function checkCredentials({ definition: { type, version }, settings }: Step, parameters: JsonObject): void {
  const known = settings.credentials && lookUp(type, version);
  // A version that the catalog lacks can have types that it lacks too.
  if (!known || known.version !== version) return;
  for (const written of Object.keys(settings.credentials)) {
    const fault = misspeltCredential(known, parameters, written);
    if (fault) throw new UserError(fault);
  }
}

function settingsJson(settings: NodeSettings): JsonObject {
  const { credentials, onError, untypedSettings } = settings;
  // With a null id, n8n looks a credential up by name. With no id at all, it takes any of the type.
  const references = Object.entries(credentials ?? {}).map(([type, name]) => [
    type,
    typeof name === 'string' ? { id: null, name } : name,
  ]);
  return {
    ...Object.fromEntries(TAB_KEYS.map((key) => [key, settings[key]])),
    onError,
    credentials: credentials && (Object.fromEntries(references) as JsonObject),
    ...untypedSettings,
  };
}
