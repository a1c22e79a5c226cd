import { isDeepStrictEqual } from 'node:util';
import { isObject, type Json, type JsonObject } from '../../common/json.ts';
import { referredName } from '../../export/placeholders.ts';
import { onError, type Workflow, type WorkflowNode } from '../../export/workflow.ts';
import { knownType } from '../../nodes/catalog/catalog.ts';
import { stableId } from '../ids.ts';
import { credentialChoosers, credentialTypesOf, misspeltCredential } from '../parameters/credentials.ts';
import type { RowMarks } from '../scope.ts';
import { TAB_SETTINGS } from '../settings.ts';
import { DEFAULT_SETTINGS, type WorkflowOptions } from '../workflow.ts';
import type { Placement } from '../write-nodes.ts';
import { stringIn } from './form.ts';

const WRITTEN_ELSEWHERE = new Set(['name', 'type', 'parameters', 'position', 'id']);

/** A node's keys besides its name, type, parameters and place, as the DSL's settings. */
export function settingsOf(node: WorkflowNode): JsonObject {
  const typed: [string, Json | undefined][] = [];
  const untyped: typeof typed = [];
  for (const [key, value] of Object.entries(node.json)) {
    if (WRITTEN_ELSEWHERE.has(key) || (key === 'typeVersion' && typeof value === 'number')) continue;
    const credentials = key === 'credentials' && hasOwnTypes(node, value) && credentialsOf(value);
    const isTab =
      Object.hasOwn(TAB_SETTINGS, key) && typeof value === TAB_SETTINGS[key as keyof typeof TAB_SETTINGS];
    if (credentials) typed.push([key, credentials]);
    else (isTab || (key === 'onError' && value === onError(node)) ? typed : untyped).push([key, value]);
  }
  return {
    ...Object.fromEntries(typed),
    untypedSettings: untyped.length > 0 ? Object.fromEntries(untyped) : undefined,
  };
}

/** An export can keep the credential of a type that the node had before. */
function hasOwnTypes(node: WorkflowNode, json: Json | undefined): boolean {
  const known = knownType(node);
  if (!known || !isObject(json)) return true;
  return Object.keys(json).every((type) =>
    credentialChoosers(known).length > 0
      ? !misspeltCredential(known, node.parameters, type)
      : credentialTypesOf(known.type).includes(type),
  );
}

/** Undefined if any of them has a form that the setting lacks. */
function credentialsOf(json: Json | undefined): JsonObject | undefined {
  if (!isObject(json)) return undefined;
  const references = Object.entries(json).map(([type, written]) => [type, referenceOf(written)] as const);
  return references.every(([, reference]) => reference !== undefined)
    ? Object.fromEntries(references)
    : undefined;
}

function referenceOf(json: Json | undefined): Json | undefined {
  if (!isObject(json) || Object.keys(json).length !== 2 || typeof json.name !== 'string') return undefined;
  if (json.id === null) return json.name;
  return typeof json.id === 'string' ? json : undefined;
}

/** Leaves out the ids that a build would come to by itself. */
export function placementOf(
  title: string,
  { name, json }: WorkflowNode,
  marks: readonly RowMarks[] = [],
): Placement {
  const { position, id } = json;
  const isPlaced = Array.isArray(position) && position.length === 2 && position.every(Number.isFinite);
  const rows = marks.map((row) =>
    row.id !== undefined && row.operator === undefined && row.rightValue === undefined ? row.id : row,
  );
  return {
    at: isPlaced ? (position as number[]) : undefined,
    id: id === stableId(title, name) ? undefined : stringIn(id),
    rows: rows.every((row, at) => row === stableId(title, name, at)) ? undefined : rows,
  };
}

/** What the source says in other ways. */
const SAID_ELSEWHERE = 'name nodes connections settings pinData active';

/** What an instance records about its own copy. Projects and histories hold people's names and addresses. */
const OF_ONE_COPY = `id meta createdAt updatedAt isArchived triggerCount checksum sourceWorkflowId parentFolder
  parentFolderId versionId versionCounter versionMetadata activeVersion activeVersionId workflowPublishHistory shared
  homeProject sharedWithProjects usedCredentials scopes`;

const NOT_COPIED = new Set(`${SAID_ELSEWHERE} ${OF_ONE_COPY}`.split(/\s+/));

export function optionsOf({ json }: Workflow): WorkflowOptions {
  const all = isObject(json.settings) ? json.settings : {};
  const { errorWorkflow: written, ...rest } = all;
  const errorWorkflow = referredName(stringIn(written) ?? '') || undefined;
  const settings = errorWorkflow ? rest : all;
  const others = Object.entries(json).filter(([key, value]) => !NOT_COPIED.has(key) && !isEmpty(value));
  return {
    settings: isDeepStrictEqual(settings, DEFAULT_SETTINGS) ? undefined : settings,
    errorWorkflow,
    pinData: isObject(json.pinData) && !isEmpty(json.pinData) ? json.pinData : undefined,
    untypedKeys: others.length > 0 ? Object.fromEntries(others) : undefined,
  };
}

function isEmpty(value: Json | undefined): boolean {
  return value == null || (typeof value === 'object' && Object.keys(value).length === 0);
}
