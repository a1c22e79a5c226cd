import { statSync } from 'node:fs';
import type { INodeTypeDescription } from 'n8n-workflow';
import { groupBy } from '../common/group-by.ts';
import { valueAt, type Json } from '../common/json.ts';
import { UserError } from '../common/user-error.ts';
import { addType, descriptionsOf, lookUp } from '../nodes/catalog/catalog.ts';
import { condense } from '../nodes/catalog/condense.ts';
import type { NodeDescription } from '../nodes/catalog/description.ts';
import { readJson } from './stored.ts';

/** When each loaded file was last changed. An instance's descriptions are too large to read for every export. */
const loaded = new Map<string, number | undefined>();

/** Teaches the catalog the types in a copy of an instance's `/types/nodes.json`. */
export function loadNodeDescriptions(path: string): void {
  const changed = statSync(path, { throwIfNoEntry: false })?.mtimeMs;
  if (changed !== undefined && loaded.get(path) === changed) return;
  for (const [type, descriptions] of groupBy(readDescriptions(path), ({ name }) => name)) {
    // An instance lists each tool as a type of its own, where the catalog derives it from its node.
    if ((lookUp(type)?.variant ?? 'node') !== 'node') continue;
    const own = descriptions.map((description) => toDescription(path, description));
    addType(type, [...own, ...otherVersions(type, own)]);
  }
  loaded.set(path, changed);
}

function readDescriptions(path: string): INodeTypeDescription[] {
  const { json } = readJson(path);
  if (!Array.isArray(json)) throw notDescriptions(path, 'it is not a list');
  const nameless = json.findIndex((entry) => !hasFullName(entry));
  if (nameless >= 0)
    throw notDescriptions(path, `entry ${nameless + 1} has no "name" that starts with its package`);
  return json as unknown as INodeTypeDescription[];
}

function hasFullName(entry: Json): boolean {
  const name = valueAt(entry, ['name']);
  return typeof name === 'string' && name.includes('.');
}

function toDescription(path: string, written: INodeTypeDescription): NodeDescription {
  const versions = [written.version].flat();
  if (versions.length === 0 || !versions.every(Number.isFinite))
    throw notDescriptions(path, `${written.name} has no "version"`);
  const known = lookUp(written.name, Math.max(...versions))?.description;
  try {
    // Ports can be an expression, which is never run here. For a built-in type the catalog has worked them out.
    const description = condense(written, known && ((_, side) => known[side]));
    // A trigger counts as harmless, so a description cannot turn a known node into one.
    return known ? { ...description, trigger: known.trigger } : description;
  } catch {
    throw notDescriptions(path, `the description of ${written.name} is incomplete`);
  }
}

/** What is already known about the versions that the instance lacks. */
function otherVersions(type: string, own: readonly NodeDescription[]): NodeDescription[] {
  const described = new Set(own.flatMap(({ versions }) => versions));
  return descriptionsOf(type).flatMap((description) => {
    const versions = description.versions.filter((version) => !described.has(version));
    return versions.length > 0 ? [{ ...description, versions }] : [];
  });
}

function notDescriptions(path: string, cause: string): UserError {
  return new UserError(`cannot use ${path}: ${cause}. Sign in to n8n, open /types/nodes.json, and save that`);
}
