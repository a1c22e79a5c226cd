import { own, type JsonObject } from '../common/json.ts';
import { mapStrings } from '../common/map-strings.ts';
import { UserError } from '../common/user-error.ts';
import { VALUE_PLACEHOLDER } from '../export/placeholders.ts';
import type { Config } from '../lint/schemas.ts';

/** Where workflows are pushed to, and what is different there. */
export type Environment = Partial<NonNullable<Config['environments']>[string]> & { readonly name?: string };

export function environmentsIn({ environments = {} }: Config): Environment[] {
  return Object.entries(environments).map(([name, environment]) => ({ name, ...environment }));
}

/** A copy with the environment's values in place of their placeholders. One that it lacks stays. */
export function withValues(json: JsonObject, { values = {} }: Environment): JsonObject {
  return mapStrings(json, (text) =>
    text.replace(VALUE_PLACEHOLDER, (whole, name: string) => own(values, name) ?? whole),
  );
}

/** What could end a string in JavaScript, JSON or SQL, or start an expression. */
const SYNTAX = /['"`\\{}\p{Cc}]|^=/u;

/** Why the values cannot be filled into a text. */
export function valueFaults(text: string, { name: environment, values = {} }: Environment): string[] {
  return [...text.matchAll(VALUE_PLACEHOLDER)].flatMap(([whole, name]) => {
    const value = own(values, name!);
    if (!environment) return `it uses the value "${name}" of an environment: choose one with --env`;
    if (value === undefined) return `it uses the value "${name}": add it to the "values" of ${environment}`;
    const staysText = whole === text ? !value.startsWith('=') : !SYNTAX.test(value);
    return staysText
      ? []
      : `the value "${name}" of ${environment} could be read as code. It may not start with =, and may hold quotes, braces, backslashes or line breaks only where it is a whole parameter`;
  });
}

/** The name of a workflow or a table, marked as this environment's. */
export function prefixed(name: string, { prefix }: Environment): string {
  return prefix ? `[${prefix}] ${name}` : name;
}

/** Undefined if the name does not have the environment's prefix. */
export function unprefixed(name: string, environment: Environment): string | undefined {
  const start = prefixed('', environment);
  return name.startsWith(start) ? name.slice(start.length) : undefined;
}

export function tableNameIn(name: string, environment: Environment): string {
  return own(environment.tables ?? {}, name) ?? prefixed(name, environment);
}

/** Refuses two environments of one instance that would write to the same workflows or tables. */
export function checkApart(one: Environment, other: Environment): void {
  const both = `the environments ${one.name} and ${other.name} share an instance`;
  if (one.prefix === other.prefix)
    throw new UserError(`${both}: give each a "prefix" of its own, such as "${one.name}". One may have none`);
  const named = Object.keys({ ...one.tables, ...other.tables });
  const tables = new Set(named.map((name) => tableNameIn(name, other)));
  const shared = named.map((name) => tableNameIn(name, one)).find((name) => tables.has(name));
  if (shared) throw new UserError(`${both}, and both name the table "${shared}": give each its own`);
}
