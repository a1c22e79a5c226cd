// A node that works its reply out, in code or in an expression, shows itself only in a run.
import type { JsonObject } from '../common/json.ts';
import { BASE, type Workflow } from '../export/workflow.ts';
import { fixtureOf, startOf } from '../run/start.ts';
import type { Outcome } from './outcome.ts';
import { looksLikeReply, placesOf, withStandIn } from './places.ts';
import { isAbout } from './rows.ts';
import { sourceOfRun, textFieldsOf } from './source.ts';

const CAN_STAND_IN = new Set([`${BASE}set`, `${BASE}code`]);
/** Where a chain or an agent puts its reply. */
const MODEL_FIELDS = ['text', 'output'];
/** Each try costs a pass over the workflow. */
const MOST_TRIES = 8;

/** The workflow with one more stand-in known, if the run shows a check being given a reply that is not ours. */
export function withStandInFrom(workflow: Workflow, outcome: Outcome): Workflow | undefined {
  for (const [name, field] of foreignReplies(workflow, outcome).slice(0, MOST_TRIES)) {
    const tried = withStandIn(workflow, name, field);
    if (placesOf(tried).has(tried.byName.get(name)!)) return tried;
  }
  return undefined;
}

function foreignReplies(workflow: Workflow, { route, replies }: Outcome): [node: string, field: string][] {
  const sourceText = sourceOfRun(workflow, route)?.text;
  // A reply that is typed in beside the record may be only a store, from which the real stand-ins copy it.
  const fixture = fixtureOf(startOf(workflow));
  const ours = fixture && placesOf(workflow).has(fixture) && replies.length === 1 ? [] : replies;
  const isForeign = (text: string): boolean =>
    text !== sourceText && !ours.some((reply) => isAbout(text, reply));
  const found: [string, string][] = [];
  const seen = new Set<string>();
  let before: JsonObject = {};
  for (const { node: name, outputs } of route) {
    const node = workflow.byName.get(name)!;
    const item = outputs.flat()[0] ?? {};
    const texts = textFieldsOf(item);
    // Under any name but a model's own, a copy of earlier text is a wrong mapping, which is the student's to mend.
    const isNew = (field: string, text: string): boolean =>
      MODEL_FIELDS.includes(field) ? before[field] !== text : !seen.has(text);
    const isCandidate = CAN_STAND_IN.has(node.type) && !placesOf(workflow).has(node);
    for (const [field, text] of isCandidate ? texts : []) {
      if (item[field] === text && looksLikeReply(field, text) && isForeign(text) && isNew(field, text))
        found.push([name, field]);
    }
    for (const [, text] of texts) seen.add(text);
    before = item;
  }
  const rank = ([, field]: [string, string]): number => (MODEL_FIELDS.includes(field) ? 0 : 1);
  return found.sort((a, b) => rank(a) - rank(b));
}
