import { fact } from '../common/fact.ts';
import { valueAt, type Json, type JsonPath } from '../common/json.ts';
import { BASE, type WorkflowNode } from '../export/workflow.ts';
import { baseType, knownType, type KnownType } from './catalog/catalog.ts';
import { byName, isDisplayed, mappersOf, parameter, topLevel } from './catalog/parameters.ts';
import { fixedText } from './decoding/field-paths.ts';
import { describe } from './describe.ts';
import type { Edit } from './description.ts';

const AUTOMATIC = new Set<unknown>(['autoMapInputData', 'autoMap', 'autoMapInputs', 'mapInput']);
const MODE_PARAMETERS = ['dataToSend', 'dataMode', 'fieldsToSend'];
const ALL_FIELDS_SWITCHES = ['addAllFields', 'updateAllFields'];

/** Nodes that name their columns in a comma-separated list. */
const COLUMN_LISTS = new Map([
  [`${BASE}mongoDb`, 'fields'],
  [`${BASE}googleFirebaseRealtimeDatabase`, 'attributes'],
]);

/** Operations that have no other way to write. */
const ALWAYS_AUTOMATIC = new Map<string, (node: WorkflowNode) => boolean>([
  [
    `${BASE}googleSheets`,
    (node) => node.version < 3 && isOneOf(node, 'append', 'update', 'upsert') && !parameter(node, 'rawData'),
  ],
  [`${BASE}microsoftExcel`, (node) => node.version < 2 && isOneOf(node, 'addRow')],
  [`${BASE}coda`, (node) => isOneOf(node, 'createRow')],
  [`${BASE}hubspot`, (node) => parameter(node, 'resource') === 'form' && isOneOf(node, 'submit')],
]);

function isOneOf(node: WorkflowNode, ...operations: string[]): boolean {
  return operations.includes(parameter(node, 'operation') as string);
}

/** The settings of a type that can decide how it maps columns. Most types have none. */
interface MappingSettings {
  readonly modes: readonly string[];
  readonly switches: readonly string[];
  readonly mappers: readonly string[];
  /** All of these, and the lists of columns. */
  readonly any: readonly string[];
}

const settingsOfType = fact((known: KnownType): MappingSettings => {
  const isDeclared = (name: string): boolean => byName(known.description.parameters).has(name);
  const modes = MODE_PARAMETERS.filter(isDeclared);
  const switches = ALL_FIELDS_SWITCHES.filter(isDeclared);
  const mappers = mappersOf(known);
  const lists = [COLUMN_LISTS.get(known.type) ?? 'columns'].filter(isDeclared);
  return { modes, switches, mappers, any: [...modes, ...switches, ...lists, ...mappers] };
});

const ANY_SETTING = [...MODE_PARAMETERS, ...ALL_FIELDS_SWITCHES, 'columns'];

function mappingSettings(node: WorkflowNode): MappingSettings {
  const known = knownType(node);
  if (known) return settingsOfType(known);
  return {
    modes: MODE_PARAMETERS,
    switches: ALL_FIELDS_SWITCHES,
    mappers: Object.keys(node.parameters),
    any: ANY_SETTING,
  };
}

/** The keys of the setting that makes a write take its columns from whatever fields arrive. */
export const automaticMapping: (node: WorkflowNode) => JsonPath | undefined = fact((node) => {
  if (!isWrite(node)) return undefined;
  if (ALWAYS_AUTOMATIC.get(baseType(node))?.(node)) return ['operation'];
  if (baseType(node) === `${BASE}quickbase` && valueAt(node.parameters, ['options', 'useFieldIDs']) === true)
    return ['options', 'useFieldIDs'];
  const { modes, switches, mappers, any } = mappingSettings(node);
  if (any.length === 0) return undefined;
  const setting =
    modes.find((name) => mayBeAutomatic(parameter(node, name))) ??
    switches.find((name) => parameter(node, name) === true || isComputed(parameter(node, name)));
  if (setting) return [setting];
  const mapper = mappers.find(
    (name) => mayBeAutomatic(valueAt(node.parameters, [name, 'mappingMode'])) && isOffered(node, name),
  );
  return mapper ? [mapper, 'mappingMode'] : undefined;
});

function isComputed(setting: Json | undefined): boolean {
  return typeof setting === 'string' && fixedText(setting) === undefined;
}

function mayBeAutomatic(mode: Json | undefined): boolean {
  return isComputed(mode) || AUTOMATIC.has(fixedText(mode));
}

/** A shared template often has no table chosen. That hides its mapping, but only until someone chooses one. */
function isOffered(node: WorkflowNode, name: string): boolean {
  const level = topLevel(node);
  return !level || !!level.named.get(name)?.some(({ show }) => isDisplayed({ show }, level));
}

function isWrite(node: WorkflowNode): boolean {
  const {
    effect: { kind },
    subWorkflow,
  } = describe(node);
  return (kind === 'store' || kind === 'act' || kind === 'unknown') && !subWorkflow;
}

/** Whether the node writes rows or records, with a column for each field. */
export const writesRows: (node: WorkflowNode) => boolean = fact(
  (node) =>
    isWrite(node) &&
    (!!automaticMapping(node) ||
      mappingSettings(node).any.some((name) => parameter(node, name) !== undefined)),
);

/** The setting that makes an Edit Fields node keep every field of its input, with how to turn it off. */
export function passThrough(node: WorkflowNode): Edit['passThrough'] {
  const { output } = describe(node);
  return output.kind === 'edit' ? output.passThrough : undefined;
}
