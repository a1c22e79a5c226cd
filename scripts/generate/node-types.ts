// Writes the TypeScript types of every built-in node's parameters, by version, resource and operation.
import { statSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { propertyKey } from '../../src/builder/javascript.ts';
import {
  membersOf,
  resourceThatAsks,
  selectorOf,
  SELECTORS,
  TOOL_MEMBERS,
  type Accepted,
  type Members,
} from '../../src/builder/parameters/schema.ts';
import { credentialChoosers, credentialTypesOf } from '../../src/builder/parameters/credentials.ts';
import { sampledFields } from '../../src/builder/parameters/outputs.ts';
import { slotsFor } from '../../src/builder/parameters/slots.ts';
import { keyOf } from '../../src/builder/parameters/type-key.ts';
import type { JsonObject } from '../../src/common/json.ts';
import { builtInTypes, descriptionsOf, lookUp, type KnownType } from '../../src/nodes/catalog/catalog.ts';

const OUTPUT = 'src/builder/parameters/nodes.generated.ts';
const SOURCES = [
  fileURLToPath(import.meta.url),
  'src/nodes/catalog/nodes.json',
  'src/run/answers/outputs.json',
  ...['credentials', 'outputs', 'schema', 'slots', 'type-key'].map(
    (name) => `src/builder/parameters/${name}.ts`,
  ),
];

/** By their text. Versions and operations repeat one another, so each object is written once. */
const aliases = new Map<string, string>();

function aliased(text: string): string {
  if (!aliases.has(text)) aliases.set(text, `P${aliases.size}`);
  return `${aliases.get(text)}<E>`;
}

const appliers = new Map<string, string>();

/** A table that is generic itself would be copied whole for each call of the DSL, which makes `tsc` several times slower. */
function appliedLater(text: string): string {
  if (!appliers.has(text)) appliers.set(text, `T${appliers.size}`);
  return appliers.get(text)!;
}

function typeText(accepted: Accepted): string {
  switch (accepted.kind) {
    case 'json':
      return 'Loose<E>';
    case 'choice': {
      const choices = accepted.choices.map((choice) => JSON.stringify(choice)).join(' | ');
      return choices.length > 80 ? aliased(choices) : choices;
    }
    case 'record':
      return '{ readonly [key: string]: Loose<E> } | null';
    case 'list':
      return `readonly (${typeText(accepted.of)} | E)[]`;
    case 'object':
      return objectText(memberLines(accepted.members, accepted.required));
    default:
      return accepted.kind;
  }
}

function memberLines(members: Members, required: readonly string[] = []): string[] {
  return [...members].map(([name, accepted]) => {
    const types = [...new Set(accepted.map(typeText)), 'E'].join(' | ');
    return `${propertyKey(name)}${required.includes(name) ? '' : '?'}: ${types}`;
  });
}

function objectText(lines: readonly string[]): string {
  return lines.length > 0 ? aliased(`{ ${lines.join('; ')} }`) : 'None';
}

/** One object type for each resource and operation. A selector can be left out where it is at its default. */
function variantsOf(
  known: KnownType,
  selectors: readonly string[],
  chosen: JsonObject,
  lines: string[],
): string[] {
  const [name, ...rest] = selectors;
  if (!name) return [objectText([...lines, ...memberLines(membersOf(known, chosen))])];
  const selector = selectorOf(known, name, chosen);
  if (!selector) return variantsOf(known, rest, chosen, lines);
  return selector.choices.flatMap((choice) => {
    const line = `${name}${choice === selector.byDefault ? '?' : ''}: ${JSON.stringify(choice)}`;
    return variantsOf(known, rest, { ...chosen, [name]: choice }, [...lines, line]);
  });
}

/** The items by `resource operation`, where a choice that is left out is empty. */
function outputLines(known: KnownType): string[] {
  const resource = selectorOf(known, 'resource', {});
  return [undefined, ...(resource?.choices ?? [])]
    .flatMap((given): JsonObject[] => {
      const operation = selectorOf(
        known,
        'operation',
        resource ? { resource: given ?? resource.byDefault } : {},
      );
      return [undefined, ...(operation?.choices ?? [])].map((choice) => ({
        resource: given,
        operation: choice,
      }));
    })
    .flatMap((chosen) => {
      const fields = sampledFields(known, chosen);
      if (!fields) return [];
      const union = (names: string[]): string =>
        names.map((name) => JSON.stringify(name)).join(' | ') || 'never';
      const names = Object.keys(fields);
      const all = aliased(union(names)).replace('<E>', '<never>');
      const texts = union(names.filter((name) => fields[name] === 'string'));
      const key = JSON.stringify(SELECTORS.map((name) => chosen[name] as string).join(' '));
      return [
        `${key}: ${aliased(`{ [Name in ${all}]: Name extends ${texts} ? string : any }`).replace('<E>', '<never>')}`,
      ];
    });
}

function declarations(): string {
  const parameters: string[] = [];
  const slots: string[] = [];
  const asking: string[] = [];
  const outputs: string[] = [];
  const credentials = new Set<string>();
  const asTool = objectText(memberLines(TOOL_MEMBERS));
  for (const type of builtInTypes()) {
    for (const version of new Set(descriptionsOf(type).flatMap(({ versions }) => versions))) {
      const own = aliased(variantsOf(lookUp(type, version)!, SELECTORS, {}, []).join(' | '));
      for (const suffix of ['', 'Tool', 'HitlTool']) {
        const known = lookUp(type + suffix, version);
        const key = known?.type === type && keyOf(type + suffix, version);
        if (!key) continue;
        parameters.push(`'${key}': ${appliedLater(suffix ? `${own} & ${asTool}` : own)};`);
        if (!suffix && resourceThatAsks(known)) asking.push(`'${key}'`);
        const logins = credentialTypesOf(type).map((name) => `'${name}'`);
        if (
          logins.length > 0 &&
          !descriptionsOf(type).some((description) => credentialChoosers({ description }).length > 0)
        )
          credentials.add(`'${key.split('@')[0]}': ${logins.join(' | ')};`);
        const items = outputLines(known);
        if (items.length > 0) outputs.push(`'${key}': ${objectText(items).replace('<E>', '<never>')};`);
        const fits = slotsFor(known).map((slot) => `'${slot}'`);
        if (fits.length > 0) slots.push(`'${key}': ${fits.join(' | ')};`);
      }
    }
  }
  return [
    '// @ts-nocheck',
    'export type Loose<E> = string | number | boolean | null | undefined | E | readonly Loose<E>[] | { readonly [key: string]: Loose<E> };',
    'type None = { readonly noParameters?: never };',
    `export interface NodeTypes {\n${parameters.join('\n')}\n}`,
    `export interface SubNodeSlots {\n${slots.join('\n')}\n}`,
    `export interface CredentialTypes {\n${[...credentials].join('\n')}\n}`,
    `export interface NodeOutputs {\n${outputs.join('\n')}\n}`,
    `export type AskingType = ${asking.join(' | ')};`,
    ...[...appliers].map(
      ([text, name]) =>
        `interface ${name} { dynamic: unknown; parameters: ${text.replaceAll('<E>', "<this['dynamic']>")} }`,
    ),
    // Through an index a type has no name, so the compiler's messages show its members and not `P6517`.
    ...[...aliases].map(([text, name]) => `type ${name}<E> = [${text}][0];`),
  ].join('\n');
}

const changedAt = (path: string): number => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
if (SOURCES.some((source) => changedAt(source) >= changedAt(OUTPUT)))
  writeFileSync(OUTPUT, `${declarations()}\n`);
