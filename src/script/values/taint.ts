import type { WorkflowNode } from '../../export/workflow.ts';

/**
 * Where a value can come from.
 *
 * - `reply`: what a model said.
 * - `outsider`: text that anyone can write, such as a webhook's body or a mail.
 * - `sender`: the part of a trigger's output that says who set it off.
 * - `fetched`: what another system returned.
 * - `answer`: what a person answered when the workflow asked.
 * - `result` and `failure`: what a node that continues on error puts out when it works, and when it fails.
 */
export type Origin = 'reply' | 'outsider' | 'sender' | 'fetched' | 'answer' | 'result' | 'failure';

/** A node's output of one origin, or a field inside it. The same source is always the same object. */
export class Source {
  readonly node: WorkflowNode;
  readonly origin: Origin;
  /** The keys that lead from the whole output to this field. */
  readonly path: readonly string[];
  /** The whole output. */
  readonly root: Source;
  /** Every taint that has been made of it. */
  readonly taints: Taint[] = [];
  #fields: Map<string, Source> | undefined;

  constructor(node: WorkflowNode, origin: Origin, path: readonly string[] = [], root?: Source) {
    this.node = node;
    this.origin = origin;
    this.path = path;
    this.root = root ?? this;
  }

  /** Only untrusted text is followed field by field, since a test of one field says nothing about another. */
  field(key: string): Source {
    if (!isUntrusted(this) || this.path.length >= DEEPEST_FIELD) return this;
    let field = this.#fields?.get(key);
    if (!field) {
      field = new Source(this.node, this.origin, [...this.path, key], this.root);
      (this.#fields ??= new Map()).set(key, field);
    }
    return field;
  }
}

const DEEPEST_FIELD = 4;

export function isUntrusted({ origin }: Source): boolean {
  return origin === 'reply' || origin === 'outsider';
}

/**
 * What has become of the source in a value.
 *
 * - `text`: it is as it came. `cut`: it is a piece that was cut out of that, in search of JSON. `parsed`: it was parsed.
 * - `figure`: it is a number, or one of a fixed list.
 * - `length` and `position`: it only says how long the text is, or where a bracket stands in it.
 */
export type Form = 'text' | 'cut' | 'parsed' | 'figure' | 'length' | 'position';

/**
 * `json` and `url` are complete escapes for their place, and `replaced` is the author's own attempt at one.
 * `word` has no quote, space or other sign left that a program gives a meaning.
 * `inside` is none, but other text comes first, so that this cannot be the host of an address.
 */
export type Escape = 'none' | 'inside' | 'json' | 'url' | 'word' | 'replaced';

/** How far a route has vouched for a model's reply. */
export interface Standing {
  readonly check: 'none' | 'failed' | 'passed';
  readonly approval: 'refused' | 'none' | 'given';
}

export const UNGUARDED: Standing = { check: 'none', approval: 'none' };

/** What a value owes to one source. */
export interface Taint extends Standing {
  readonly source: Source;
  readonly form: Form;
  readonly escape: Escape;
}

export type Taints = readonly Taint[];

export const UNTAINTED: Taints = [];

export function taintFrom(source: Source, form: Form = 'text'): Taint {
  return taintOf(source, form, 'none', 'none', 'none');
}

export function changed(taint: Taint, change: Partial<Taint>): Taint {
  const { source = taint.source, form = taint.form, escape = taint.escape } = change;
  return taintOf(source, form, escape, change.check ?? taint.check, change.approval ?? taint.approval);
}

/** Equal taints are one object, so that comparing them is quick. */
function taintOf(
  source: Source,
  form: Form,
  escape: Escape,
  check: Standing['check'],
  approval: Standing['approval'],
): Taint {
  for (const known of source.taints) {
    if (
      known.form === form &&
      known.escape === escape &&
      known.check === check &&
      known.approval === approval
    )
      return known;
  }
  const taint = { source, form, escape, check, approval };
  source.taints.push(taint);
  return taint;
}

/** The taints of one field of a value. */
export function ofField(taints: Taints, key: string): Taints {
  let inner: Taint[] | undefined;
  for (let at = 0; at < taints.length; at++) {
    const { source, form, escape, check, approval } = taints[at]!;
    const field = source.field(key);
    if (field !== source) (inner ??= taints.slice())[at] = taintOf(field, form, escape, check, approval);
  }
  return inner ?? taints;
}

/** Whether the value holds words of its source, and not only a figure from it. */
export function isText({ form }: Taint): boolean {
  return form === 'text' || form === 'cut' || form === 'parsed';
}

/** Whether the value says something of what is in its source. */
export function isContent(taint: Taint): boolean {
  return isText(taint) || taint.form === 'figure';
}

/** The taints after a step that changes their text. A figure stays a figure. */
export function afterStep(taints: Taints, change: Partial<Taint>): Taints {
  return taints.length === 0
    ? taints
    : distinct(taints.map((one) => (isText(one) ? changed(one, change) : one)));
}

/** Whether what follows some text can be part of an address's host. */
export function isInHost(before: string): boolean {
  return /^\s*(?:https?:\/\/[\w.-]*)?$/i.test(before);
}

/** The taints of a value that is written after other text. That is undefined where it is not known. */
export function placedAfter(before: string | undefined, taints: Taints): Taints {
  const moves = (taint: Taint): boolean => taint.escape === 'none' && isUntrusted(taint.source);
  if (!taints.some(moves) || (before !== undefined && isInHost(before))) return taints;
  return taints.map((taint) => (moves(taint) ? changed(taint, { escape: 'inside' }) : taint));
}

/** Keeps the work for each value constant. */
const MOST_TAINTS = 40;

export function union(a: Taints, b: Taints): Taints {
  if (a === b || b.length === 0) return a;
  if (a.length === 0) return b;
  let all: Taint[] | undefined;
  for (let at = 0; at < b.length; at++) if (!a.includes(b[at]!)) (all ??= a.slice()).push(b[at]!);
  return !all ? a : all.length > MOST_TAINTS ? condensed(all) : all;
}

/** Whole outputs stand in for their fields. If they are still too many, the first and the last stay. */
function condensed(taints: Taints): Taints {
  const roots = distinct(taints.map((taint) => changed(taint, { source: taint.source.root })));
  if (roots.length <= MOST_TAINTS) return roots;
  const ranked = roots.toSorted((a, b) => Number(isUntrusted(b.source)) - Number(isUntrusted(a.source)));
  const untrusted = ranked.filter(({ source }) => isUntrusted(source));
  if (untrusted.length <= MOST_TAINTS) return ranked.slice(0, MOST_TAINTS);
  return [...untrusted.slice(0, MOST_TAINTS / 2), ...untrusted.slice(-MOST_TAINTS / 2)];
}

export function distinct(taints: Taints): Taints {
  if (taints.length < 2) return taints;
  const kept: Taint[] = [];
  for (const taint of taints) if (!kept.includes(taint)) kept.push(taint);
  return kept;
}

export function isSameTaints(a: Taints, b: Taints): boolean {
  return a === b || (a.length === b.length && a.every((taint) => b.includes(taint)));
}
