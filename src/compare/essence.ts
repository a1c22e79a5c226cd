// What a workflow says, without the ways of writing it that make no difference to n8n.
import { fact } from '../common/fact.ts';
import { isObject, valueAt, type Json, type JsonObject } from '../common/json.ts';
import { inKeyOrder } from '../common/key-order.ts';
import { isStickyNote, maxTries, onError, type Workflow, type WorkflowNode } from '../export/workflow.ts';
import { asDefault, defaultOf, type Parameter } from '../nodes/catalog/description.ts';
import { declarationIn, levelInside, topLevel, type Level } from '../nodes/catalog/parameters.ts';

/** Equal for values that differ only in the order of their keys. */
export function fingerprint(value: Json | undefined): string {
  return JSON.stringify(value ?? null, inKeyOrder);
}

/** The parameters that are not at their defaults. */
export const ownParameters: (node: WorkflowNode) => JsonObject = fact((node) => {
  const level = topLevel(node);
  if (!level) return mapValues(node.parameters, (value, name) => unlessEmpty(bare(value, name)));
  const own = withoutDefaults(level);
  // The rest of a sticky note is its size and colour.
  if (isStickyNote(node)) return { content: own.content };
  return mapValues(own, (value, name) => (isHidden(node, level, name) ? undefined : value));
});

/**
 * n8n drops a parameter that the others hide, such as one left over from another operation. The catalog cannot be sure
 * of that for a version that it lacks, or for a tool, whose description n8n alters.
 */
function isHidden({ version }: WorkflowNode, level: Level, name: string): boolean {
  const isSure = level.known.version === version && level.known.variant === 'node';
  return isSure && level.named.has(name) && !declarationIn(level, name);
}

/** What n8n uses for a top-level parameter that is not written. */
export function defaultParameter(node: WorkflowNode, name: string): Json | undefined {
  const level = topLevel(node);
  const declaration = level && declarationIn(level, name);
  return declaration && unlessEmpty(essenceOf(defaultOf(declaration), declaration, level));
}

/** n8n fills in no defaults inside a collection, so there only an option that is off or blank equals its absence. */
function withoutDefaults(level: Level, isCollection = false): JsonObject {
  return mapValues(level.values, (written, name) => {
    const shown = declarationIn(level, name);
    const declarations = shown ? [shown] : (level.named.get(name) ?? []);
    const value = declarations[0] ? essenceOf(written, declarations[0], level) : bare(written, name);
    const isDefault = (declaration: Parameter): boolean =>
      fingerprint(asDefault(value)) === fingerprint(essenceOf(defaultOf(declaration), declaration, level));
    if (declarations.some(isDefault) && !(isCollection && unlessEmpty(value))) return undefined;
    // The editor writes a blank for each notice and button in a node's panel.
    if (declarations.length === 0 && (value === '' || value === ' ')) return undefined;
    // A list of choices with none ticked is not the same as its default.
    return shown?.type === 'multiOptions' ? value : unlessEmpty(value);
  });
}

function essenceOf(value: Json, declaration: Parameter, level: Level): Json {
  if (declaration.type === 'filter' && isObject(value)) return bare(completeFilter(value), declaration.name);
  if (declaration.type === 'resourceLocator' && isObject(value))
    return value.value === '' ? '' : { ...value, __rl: true };
  if (!declaration.fields) return bare(value, declaration.name);
  const inside = (entry: Json): Json =>
    isObject(entry)
      ? withoutDefaults(levelInside(level, declaration, entry), declaration.type === 'collection')
      : entry;
  return Array.isArray(value) ? value.map(inside) : inside(value);
}

const FILTER_OPTIONS = { caseSensitive: true, leftValue: '', typeValidation: 'strict', version: 1 };

/** With what n8n adds to the conditions of an If, Filter or Switch when it loads them. */
function completeFilter(filter: JsonObject): JsonObject {
  const options = { ...FILTER_OPTIONS, ...(isObject(filter.options) && filter.options) };
  return { ...filter, combinator: filter.combinator ?? 'and', options };
}

const MAPPER_DEFAULTS = {
  matchingColumns: [],
  attemptToConvertTypes: false,
  convertFieldsToString: false,
  value: {},
};

/** Takes out what the editor keeps for itself: the ids of rows, and its copy of a table's columns. */
function bare(value: Json, key: string): Json {
  if (Array.isArray(value)) return value.map((entry) => bare(entry, key));
  if (!isObject(value)) return value;
  if ('mappingMode' in value) return except({ ...value, schema: undefined }, MAPPER_DEFAULTS);
  const isRow = (key === 'assignments' && 'name' in value) || (key === 'conditions' && 'operator' in value);
  return mapValues(isRow ? { ...value, id: undefined } : value, bare);
}

const NODE_DEFAULTS = {
  disabled: false,
  alwaysOutputData: false,
  executeOnce: false,
  onError: 'stopWorkflow',
  retryOnFail: false,
  notes: '',
};

/** Everything about a node but its name, its parameters and its connections. */
export function nodeSettings(node: WorkflowNode): JsonObject {
  const { json, workflow } = node;
  const retries = maxTries(node) > 1 && {
    maxTries: maxTries(node),
    waitBetweenTries: json.waitBetweenTries ?? 1000,
  };
  const credentials = isObject(json.credentials) ? json.credentials : {};
  return {
    type: node.type,
    typeVersion: node.version,
    ...mapValues(NODE_DEFAULTS, (fallback, name) => json[name] ?? fallback),
    onError: onError(node),
    ...retries,
    // A credential's id differs from one instance to the next.
    credentials: mapValues(credentials, (chosen) => valueAt(chosen, ['name']) ?? chosen),
    pinnedData: unlessEmpty(valueAt(workflow.json, ['pinData', node.name])),
  };
}

/** The settings that a new node is worth listing with. */
export function ownSettings(node: WorkflowNode): JsonObject {
  return except({ ...nodeSettings(node), type: undefined, typeVersion: undefined }, NODE_DEFAULTS);
}

const WORKFLOW_DEFAULTS = {
  executionOrder: 'v0',
  callerPolicy: 'workflowsFromSameOwner',
  errorWorkflow: '',
  executionTimeout: -1,
  availableInMCP: false,
  binaryMode: 'separate',
  timeSavedMode: 'fixed',
};

export function workflowSettings({ name, json }: Workflow): JsonObject {
  const written = isObject(json.settings) ? json.settings : {};
  const tags = Array.isArray(json.tags) ? json.tags.map((tag) => valueAt(tag, ['name']) ?? tag) : [];
  return {
    name,
    description: json.description || undefined,
    active: json.active === true,
    tags:
      tags
        .filter((tag) => typeof tag === 'string')
        .sort()
        .join(', ') || undefined,
    settings: except(
      mapValues(written, (value) => (value === 'DEFAULT' ? undefined : value)),
      WORKFLOW_DEFAULTS,
    ),
  };
}

function except(values: JsonObject, defaults: JsonObject): JsonObject {
  const isDefault = (value: Json, name: string): boolean =>
    value === null || fingerprint(value) === fingerprint(valueAt(defaults, [name]));
  return mapValues(values, (value, name) => (isDefault(value, name) ? undefined : value));
}

function unlessEmpty(value: Json | undefined): Json | undefined {
  return typeof value === 'object' && Object.keys(value ?? {}).length === 0 ? undefined : value;
}

/** A key whose value is or becomes undefined is left out. */
function mapValues(object: JsonObject, change: (value: Json, key: string) => Json | undefined): JsonObject {
  const entries = Object.entries(object).map(
    ([key, value]) => [key, value === undefined ? value : change(value, key)] as const,
  );
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}
