import { basename } from 'node:path';
import { groupBy } from '../workflow/group-by.ts';
import { secretsInText } from '../workflow/secrets/detect.ts';
import { maskOf, type Mask } from '../workflow/secrets/mask.ts';
import type { Workflow } from '../workflow/workflow.ts';
import { evidenceIn, type Evidence, type FileAccount, type Found } from './evidence.ts';
import { judge, type Judgement } from './judge.ts';
import type { Outcome } from './outcome.ts';
import type { Effort } from './rehearsal.ts';
import { levelOf, TOPICS, verdictOf, type Level, type Remark, type Verdict } from './remarks.ts';
import { nodeIdsOf } from './shared-ids.ts';
import type { Student } from './uploads/students.ts';

export interface Reason extends Omit<Remark, 'outcome'> {
  readonly level: Level;
}

/** One student's result. It is plain data, and every secret in it is already masked. */
export interface Submission {
  readonly student: string;
  /** Moodle's or Canvas's. */
  readonly id?: string;
  readonly late?: boolean;
  readonly verdict: Verdict;
  /** Gravest first. */
  readonly reasons: readonly Reason[];
  readonly files: readonly FileAccount[];
  /** How often their workflows were run, and how long that took. */
  readonly effort: Effort;
}

/** A result with what it takes to draw it. Keep only `submission`, and the memory of a class stays small. */
export interface Graded {
  readonly submission: Submission;
  /** The workflow that decided the verdict, and the run that shows why. Neither is masked. */
  readonly shown?: { readonly workflow: Workflow; readonly outcome?: Outcome; readonly mask: Mask };
  readonly nodeIds: readonly string[];
}

/** It does not throw: whatever goes wrong costs only this student's result. */
export async function grade({ label, id, late, entries }: Student, strict: boolean): Promise<Graded> {
  const effort = { runs: 0, milliseconds: 0 };
  const evidence: Evidence = await evidenceIn(entries);
  const judgements = new Map<Found, Judgement>();
  for (const found of workToJudge(evidence.found))
    judgements.set(found, await judgeSafely(found.workflow, effort));

  const mask = maskOfAll(evidence.masks);
  const [deciding] = [...judgements.values()].sort((a, b) => gravestOf(a.remarks) - gravestOf(b.remarks));
  const remarks = inOrder([
    ...evidence.remarks,
    ...fileRemarks(evidence),
    ...workRemarks(judgements, evidence.found),
  ]);
  const submission: Submission = {
    student: mask(label),
    id,
    late,
    verdict: verdictOf(remarks, strict),
    reasons: fewOfEach(remarks).map(({ topic, message, node }) => ({
      topic,
      level: levelOf({ topic }),
      message: shortened(mask(message)),
      node: node && mask(node),
    })),
    files: evidence.files.map(({ path, kind, reason }) => ({
      path: mask(path),
      kind,
      reason: reason && mask(reason),
    })),
    effort,
  };
  const outcome =
    deciding && (inOrder(deciding.remarks).find(({ outcome }) => outcome)?.outcome ?? deciding.prose);
  const shown = deciding && { workflow: deciding.workflow, outcome, mask };
  return { submission, shown, nodeIds: nodeIdsOf(evidence.found.map(({ workflow }) => workflow)) };
}

const MOST_WORKFLOWS = 20;

/** A trace that shows no exit check may be of an earlier draft, so its workflow counts only where there is no other. */
function workToJudge(found: readonly Found[]): Found[] {
  const meant = found.filter(({ shortfall }) => !shortfall);
  return (meant.length > 0 ? meant : found).slice(0, MOST_WORKFLOWS);
}

async function judgeSafely(workflow: Workflow, effort: Effort): Promise<Judgement> {
  return judge(workflow, effort).catch((error: unknown) => ({
    workflow,
    remarks: [
      { topic: 'cannot-run', message: `flowlatch failed on this workflow: ${(error as Error).message}` },
    ],
  }));
}

function fileRemarks({ files, found }: Evidence): Remark[] {
  const told = ({ path, kind, reason }: FileAccount): string =>
    kind === 'picture'
      ? `${basename(path)} is a picture, which a person must look at`
      : `${basename(path)} was not read: ${reason}`;
  const remarks = files
    .filter(({ kind }) => kind === 'refused')
    .map((file): Remark => ({ topic: 'over-limit', message: told(file) }));
  if (found.length > MOST_WORKFLOWS)
    remarks.push({
      topic: 'over-limit',
      message: `it holds ${found.length} workflows, and the limit is ${MOST_WORKFLOWS}`,
    });
  if (found.length > 0 || remarks.length > 0) return remarks;
  const messages = files.filter(({ kind }) => kind !== 'system').map(told);
  return (messages.length > 0 ? messages : ['no file was handed in']).map((message) => ({
    topic: 'nothing-to-run',
    message,
  }));
}

function workRemarks(judgements: ReadonlyMap<Found, Judgement>, found: readonly Found[]): Remark[] {
  const all = [...judgements].map(([{ path }, { remarks }]) => ({
    file: basename(path),
    remarks,
    fails: verdictOf(remarks) === 'fail',
  }));
  if (all.every(({ fails }) => fails)) return all.flatMap(({ remarks }) => remarks);

  // Only the student knows which of them is meant.
  const remarks = all.flatMap(({ file, remarks, fails }): readonly Remark[] =>
    fails
      ? [{ topic: 'several-workflows', message: `${file} would fail: ${inOrder(remarks)[0]!.message}` }]
      : remarks,
  );
  const traces = found.filter(({ isTrace }) => isTrace);
  if (traces.some(({ shortfall }) => !shortfall)) return remarks;
  const unshown = traces.map(({ path, shortfall }): Remark => ({
    topic: 'trace-shows-no-check',
    message: `in ${basename(path)}, ${shortfall}`,
  }));
  return [...remarks, ...unshown];
}

const RANKS = Object.keys(TOPICS);

function gravestOf(remarks: readonly Remark[]): number {
  return remarks.reduce((gravest, { topic }) => Math.min(gravest, RANKS.indexOf(topic)), RANKS.length);
}

/** An export and its trace hold one workflow, and so give each remark twice. */
function inOrder(remarks: readonly Remark[]): Remark[] {
  const distinct = [...groupBy(remarks, ({ message }) => message).values()].map(([first]) => first!);
  return distinct.sort((a, b) => gravestOf([a]) - gravestOf([b]));
}

const MOST_OF_A_TOPIC = 20;
const LONGEST_MESSAGE = 800;

function fewOfEach(remarks: readonly Remark[]): Remark[] {
  return [...groupBy(remarks, ({ topic }) => topic).values()].flatMap((same) =>
    same.slice(0, MOST_OF_A_TOPIC),
  );
}

function shortened(message: string): string {
  return message.length > LONGEST_MESSAGE ? `${message.slice(0, LONGEST_MESSAGE)}…` : message;
}

/** Code can also put a secret together as it runs, so that no file holds it. */
function maskOfAll(masks: readonly Mask[]): Mask {
  return (text) => {
    const own = maskOf(secretsInText(text).map(({ start, end }) => text.slice(start, end)));
    return masks.reduce((masked, mask) => mask(masked), own(text));
  };
}
