// Why n8n drops a written setting, and whether its author can have meant it.
import { isObject, own, type Json, type JsonPath } from '../../common/json.ts';
import { likelyMeant } from '../../common/likely.ts';
import { BASE } from '../../export/workflow.ts';
import { isExpression } from '../../script/segments.ts';
import { descriptionsOf } from './catalog.ts';
import { defaultOf, type Parameter } from './description.ts';
import { declarationIn, isDisplayed, levelInside, valueIn, type Level } from './parameters.ts';
import { formOf } from './shapes.ts';

export interface Dropped {
  readonly keys: JsonPath;
  /** The settings that would bring it into use, as JSON members. Undefined where this version and operation have no such name. */
  readonly needs?: string;
  /** What to write in its place. */
  readonly instead?: string;
  /** The node lacks something that its author gave it. Otherwise it may be an option that n8n has given up. */
  readonly isLoss: boolean;
}

/** n8n adds these to a node when it makes a tool of it. */
const OF_TOOLS = new Set(['descriptionType', 'toolDescription']);

/** Undefined for a leftover, such as the editor leaves when another choice is made. */
export function whyDropped(level: Level, keys: JsonPath, holder: Parameter | undefined): Dropped | undefined {
  const name = keys.at(-1) as string;
  const value = level.values[name]!;
  const { type, variant } = level.known;
  if (variant === 'approvalTool' || (variant === 'tool' && OF_TOOLS.has(name))) return undefined;
  // A button of the editor keeps its prompt here.
  if (type === `${BASE}aiTransform` && name === 'instructions') return undefined;
  if (!holdsSomething(value)) return undefined;

  const declarations = level.named.get(name) ?? [];
  const ofThisVersion = declarations.filter((one) => isInVersion(one, level));
  if (ofThisVersion.length === 0) return unknownName(level, keys, holder);
  if (holder?.type === 'collection' || ofThisVersion.some((one) => defaultOf(one) === value))
    return undefined;
  const [needs] = ofThisVersion
    .map((one) => unwrittenControls(one, level))
    .filter((controls) => controls.length > 0)
    .sort((a, b) => a.length - b.length);
  if (!needs) return undefined;
  // Which operation was meant is a guess, and another one would change what the node does.
  if (needs.some((control) => /^"(?:resource|operation)"/.test(control)))
    return unknownName(level, keys, holder);
  return { keys, needs: needs.join(', '), isLoss: true };
}

function holdsSomething(value: Json | undefined): boolean {
  return typeof value === 'object' && value !== null
    ? Object.values(value).some(holdsSomething)
    : value != null && value !== '';
}

function isInVersion({ show, hide }: Parameter, level: Level): boolean {
  const only = (conditions: Parameter['show']): Parameter['show'] =>
    conditions?.['@version'] && { '@version': conditions['@version'] };
  return isDisplayed({ show: only(show), hide: only(hide) }, level);
}

/** What a declaration waits for. None where the author chose something else, and so switched it off. */
function unwrittenControls({ show = {} }: Parameter, level: Level): string[] {
  const controls: string[] = [];
  for (const [key, wanted] of Object.entries(show)) {
    const written = own(level.values, key);
    if (isDisplayed({ show: { [key]: wanted } }, level) || wanted.includes(written!)) continue;
    if (written !== undefined || !level.named.has(key) || isObject(wanted[0])) return [];
    controls.push(`"${key}": ${JSON.stringify(wanted[0])}`);
  }
  return controls;
}

function unknownName(level: Level, keys: JsonPath, holder: Parameter | undefined): Dropped | undefined {
  const name = keys.at(-1) as string;
  const value = level.values[name]!;
  const unset = [...level.named.keys()].flatMap((other) =>
    holdsSomething(own(level.values, other)) ? [] : (declarationIn(level, other) ?? []),
  );
  const moved = movedTo(level, name);
  if (moved) {
    const { collection, member } = moved;
    const present = valueIn(levelInside(level, collection, objectAt(level, collection.name)), name);
    if (present === value || own(objectAt(level, collection.name), name) !== undefined) return undefined;
    return { keys, instead: `"${collection.name}": { ${formOf(member, collection)} }`, isLoss: true };
  }
  const likely = likelyMeant(
    name,
    unset.filter((one) => couldHold(one, value)).map((one) => one.name),
  );
  const meant = unset.find((one) => one.name === likely);
  if (meant && defaultOf(meant) === value) return undefined;

  const isSubstantial = typeof value === 'object' || isExpression(value);
  const isOfOtherVersion =
    !level.top &&
    descriptionsOf(level.known.type).some(({ parameters }) => parameters.some((one) => one.name === name));
  // Where the node's own lists are filled in, an older version's list is only left over.
  const list = typeof value === 'object' && !level.top ? unset.find(isMainList) : undefined;
  if (isOfOtherVersion && !meant && !list && !unset.some(({ required }) => required) && !isExpression(value))
    return undefined;
  const isGroup = holder?.type === 'fixedCollection';
  const instead = meant ?? list ?? (isGroup ? unset[0] : undefined);
  return {
    keys,
    instead: instead && formOf(instead, holder),
    isLoss: !!instead || isSubstantial || (holder?.type === 'group' && unset.length === level.named.size),
  };
}

function couldHold({ type, fields, options }: Parameter, value: Json): boolean {
  if (isExpression(value)) return !fields && type !== 'boolean';
  if (type === 'options' && options) return options.includes(value as string);
  if (type === 'boolean' || type === 'number') return typeof value === type;
  return typeof value === 'object' ? type !== undefined : !fields;
}

function isMainList({ type }: Parameter): boolean {
  return (
    type === 'fixedCollection' ||
    type === 'assignmentCollection' ||
    type === 'filter' ||
    type === 'resourceMapper'
  );
}

function objectAt({ values }: Level, name: string): Level['values'] {
  const value = own(values, name);
  return isObject(value) ? value : {};
}

/** The collection of this level, such as Options, that has a member of the name. */
function movedTo(level: Level, name: string): { collection: Parameter; member: Parameter } | undefined {
  for (const other of level.named.keys()) {
    const collection = declarationIn(level, other);
    if (collection?.type !== 'collection') continue;
    const member = declarationIn(levelInside(level, collection, objectAt(level, other)), name);
    if (member) return { collection, member };
  }
  return undefined;
}
