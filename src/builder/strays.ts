// A chain that one workflow() leaves out may belong to the next, so only a whole template shows what is lost.
import { isObject } from '../common/json.ts';
import { UserError } from '../common/user-error.ts';
import { reach } from '../export/graph.ts';
import { deferredOf } from './guard/deferred.ts';
import { noteCaller } from './guard/packages.ts';
import type { Trail } from './step.ts';

/** Only while a template runs: its calls that no workflow holds yet, by their serial numbers. */
let unused: Map<number, Trail> | undefined;

export function noteMade(trail: Trail): void {
  noteCaller();
  // A sub-node that is attached to nothing would do nothing.
  const matters = trail.step ? !trail.step.isSubNode : trail.links.length > 0;
  if (matters) unused?.set(trail.serial, trail);
}

/** These calls, and all that they build on, have a use. */
export function noteUsed(last: readonly Trail[]): void {
  if (!unused) return;
  for (const { serial } of reach(last, ({ before }) => before)) unused.delete(serial);
}

/** Runs a template, and refuses it if it made a chain that is in no workflow, and that none of its files exports. */
export async function refusingStrays<Result>(
  runTemplate: () => Promise<Result>,
  exported: () => readonly unknown[],
): Promise<Result> {
  unused = new Map();
  try {
    const result = await runTemplate();
    if (unused.size > 0) noteUsed(trailsIn(exported()));
    if (unused.size > 0) throw new UserError(straysText([...unused.values()]));
    return result;
  } finally {
    unused = undefined;
  }
}

function trailsIn(values: readonly unknown[]): Trail[] {
  const all = reach(values, (value) => (isFlow(value) || deferredOf(value) ? [] : membersOf(value)));
  return [...all].filter(isFlow).map(({ trail }) => trail);
}

function isFlow(value: unknown): value is { trail: Trail } {
  return (
    isObject(value) && !deferredOf(value) && Object.hasOwn(value, 'trail') && Object.hasOwn(value, 'ends')
  );
}

/** The insides of any other class are its own business, and its getters may do anything. */
function membersOf(value: unknown): unknown[] {
  if (Array.isArray(value) || value instanceof Map || value instanceof Set) return [...value.values()];
  return isObject(value) && Object.getPrototypeOf(value) === Object.prototype ? Object.values(value) : [];
}

function straysText(strays: readonly Trail[]): string {
  const lost = 'is in none of the chains given to workflow(), and would be lost';
  const advice = 'Each call gives a new chain: go on from it, add it to the ends, or delete it';
  const [first, ...others] = strays.flatMap(({ step }) => step?.name ?? []);
  if (first !== undefined) {
    const also = others.length > 0 ? `, with ${others.length} more up to "${others.at(-1)}"` : '';
    return `node "${first}": it ${lost}${also}. ${advice}`;
  }
  const { from, to } = strays[0]!.links[0]!;
  return `node "${from}": its ${to === undefined ? 'open branch' : `connection to "${to}"`} ${lost}. ${advice}`;
}
