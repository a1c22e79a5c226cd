import { isObject, type Json, type JsonObject } from '../../common/json.ts';
import type { KnownType } from '../../nodes/catalog/catalog.ts';
import { isExpression } from '../../script/segments.ts';
import {
  membersOf,
  selectorOf,
  SELECTORS,
  TOOL_MEMBERS,
  type Accepted,
  type Choice,
  type Members,
} from './schema.ts';

export interface Misfit {
  /** The top-level parameter that holds the fault. */
  readonly name: string;
  readonly reason: string;
}

/** The parameters that the generated types would refuse. */
export function misfitsOf(known: KnownType, parameters: JsonObject): Misfit[] {
  const chosen: JsonObject = {};
  for (const name of SELECTORS) {
    const selector = selectorOf(known, name, chosen);
    if (!selector) continue;
    chosen[name] = parameters[name] === undefined ? selector.byDefault : parameters[name];
    if (!selector.choices.includes(chosen[name] as Choice))
      return [{ name, reason: `its ${name} must be one of ${selector.choices.join(', ')}` }];
  }
  const members = new Map([...(known.variant === 'node' ? [] : TOOL_MEMBERS), ...membersOf(known, chosen)]);
  return Object.entries(parameters).flatMap(([name, value]) => {
    const reason = Object.hasOwn(chosen, name) ? undefined : memberFault(members, name, value!, name);
    return reason ? [{ name, reason }] : [];
  });
}

function memberFault(members: Members, name: string, value: Json, path: string): string | undefined {
  const accepted = members.get(name);
  if (!accepted)
    return `it has no parameter "${path}": there it has ${[...members.keys()].join(', ') || 'none'}`;
  const faults = accepted.map((one) => faultIn(value, one, path));
  return faults.every(Boolean) ? faults[0] : undefined;
}

function faultIn(value: Json, accepted: Accepted, path: string): string | undefined {
  const mustBe = (what: string): string => `its parameter "${path}" must be ${what}`;
  if (isExpression(value)) return undefined;
  switch (accepted.kind) {
    case 'json':
      return undefined;
    case 'record':
      return value === null || isObject(value) ? undefined : mustBe('an object');
    case 'choice':
      return accepted.choices.includes(value as Choice)
        ? undefined
        : mustBe(`one of ${accepted.choices.join(', ')}`);
    case 'list':
      if (!Array.isArray(value)) return mustBe('a list');
      return value.map((entry, at) => faultIn(entry, accepted.of, `${path}[${at}]`)).find(Boolean);
    case 'object':
      if (!isObject(value)) return mustBe('an object');
      if (accepted.required?.some((name) => !(name in value)))
        return mustBe(`an object with ${accepted.required.join(', ')}`);
      return Object.entries(value)
        .map(([name, member]) => memberFault(accepted.members, name, member!, `${path}.${name}`))
        .find(Boolean);
    default:
      return typeof value === accepted.kind ? undefined : mustBe(`a ${accepted.kind}`);
  }
}
