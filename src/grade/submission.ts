import { basename } from 'node:path';
import { maskOfSecretsIn, type Mask } from '../analysis/secrets/mask.ts';
import { anyMask } from '../analysis/secrets/masked.ts';
import { groupBy } from '../common/group-by.ts';
import { evidenceIn, type Evidence, type Found } from './evidence.ts';
import { judge, type Judgement } from './judge.ts';
import type { Effort } from './rehearsal.ts';
import { gravestFirst, levelOf, TOPICS, verdictOf, type Remark } from './remarks.ts';
import type { FileAccount, Graded, Submission } from './result.ts';
import { nodeIdsOf } from './shared-ids.ts';
import type { Student } from './uploads/students.ts';

/** It does not throw: whatever goes wrong costs only this student's result. */
export async function grade(
  { label, id, late, entries, mayBeGroup }: Student,
  strict: boolean,
): Promise<Graded> {
  const effort = { runs: 0, seconds: 0 };
  const evidence = await evidenceIn(entries);
  const judged: Judged[] = [];
  for (const found of workToJudge(evidence.found)) judged.push(await judgeSafely(found, effort));

  const mask = maskOfAll(evidence.masks);
  const remarks = distinct([
    ...evidence.remarks,
    ...fileRemarks(evidence),
    ...workRemarks(judged, evidence.found),
    ...(mayBeGroup ? groupRemarks(evidence.found) : []),
  ]);
  const verdict = verdictOf(remarks, strict);
  const points = { earned: verdict === 'pass' ? 1 : 0, possible: 1 };
  const status = ({ pass: 'passed', fail: 'failed', review: 'undecided' } as const)[verdict];
  const submission: Submission = {
    student: mask(label),
    id,
    late,
    verdict,
    points,
    checks: [{ id: 'exit-check', title: 'Exit check', level: 'fail', status }],
    reasons: remarks.map(({ topic, message, node }) => ({
      topic,
      level: levelOf({ topic }),
      title: TOPICS[topic].title,
      message: mask(message),
      fix: TOPICS[topic].advice,
      revisit: TOPICS[topic].revisit,
      file: judged.length === 1 ? mask(evidence.found[0]!.path) : undefined,
      node: node && mask(node),
    })),
    files: evidence.files.map(({ path, kind, reason }) => ({
      path: mask(path),
      kind,
      reason: reason && mask(reason),
    })),
    effort: { runs: effort.runs },
  };
  const nodeIds = nodeIdsOf(evidence.found.map(({ workflow }) => workflow));
  const exercise = { title: 'Exit check', passed: 'prose twice ends in one complete review row' };
  return { exercise, submission, shown: shownOf(judged, mask), nodeIds };
}

/** A workflow that could not be judged is left out, since drawing it would go no better. */
interface Judged extends Partial<Judgement> {
  readonly file: string;
  readonly remarks: readonly Remark[];
}

/** A trace that shows no exit check may be of an earlier draft, so its workflow counts only where there is no other. */
function workToJudge(found: readonly Found[]): readonly Found[] {
  const meant = found.filter(({ shortfall }) => !shortfall);
  return meant.length > 0 ? meant : found;
}

async function judgeSafely({ path, workflow }: Found, effort: Effort): Promise<Judged> {
  const file = basename(path);
  try {
    const judgement = await judge(workflow, effort);
    return { ...judgement, file, remarks: distinct(judgement.remarks) };
  } catch (error) {
    const message = `flowlatch failed on ${file}: ${(error as Error).message}`;
    return { file, remarks: [{ topic: 'cannot-run', message }] };
  }
}

function shownOf(judged: readonly Judged[], mask: Mask): Graded['shown'] {
  const faulty = judged.filter(({ remarks }) => remarks.length > 0);
  const [gravest = judged[0]] = faulty.sort((a, b) => gravestFirst(a.remarks[0]!, b.remarks[0]!));
  if (!gravest?.workflow) return undefined;
  const { workflow, remarks, prose } = gravest;
  return { workflow, outcome: remarks.find(({ outcome }) => outcome)?.outcome ?? prose, mask };
}

function fileRemarks({ files, found }: Evidence): Remark[] {
  const refused = files.filter(({ kind }) => kind === 'refused');
  if (found.length > 0 || refused.length > 0)
    return refused.map((file) => ({ topic: 'over-limit', message: whyUnread(file) }));
  const own = files.filter(({ kind }) => kind !== 'system');
  if (own.length === 0) return [{ topic: 'nothing-to-run', message: 'no file was handed in' }];
  const topic = own.every(({ kind }) => kind === 'picture') ? 'only-pictures' : 'nothing-to-run';
  return own.map((file) => ({ topic, message: whyUnread(file) }));
}

function whyUnread({ path, kind, reason }: FileAccount): string {
  const fate = kind === 'picture' ? 'is a picture, which a person must look at' : `was not read: ${reason}`;
  return `"${basename(path)}" ${fate}`;
}

function workRemarks(judged: readonly Judged[], found: readonly Found[]): Remark[] {
  const fails = ({ remarks }: Judged): boolean => verdictOf(remarks) === 'fail';
  if (judged.every(fails)) return judged.flatMap(({ remarks }) => remarks);

  // Only the student knows which of them is meant.
  const doubts = judged.filter(fails).map(({ file, remarks: [gravest] }): Remark => ({
    topic: 'several-workflows',
    message: `"${file}" would fail: ${gravest!.message}`,
  }));
  const passing = judged.filter((one) => !fails(one)).flatMap(({ remarks }) => remarks);
  return [...doubts, ...passing, ...traceRemarks(found)];
}

/** Names alone do not tell `kim.json` and `lee.json` from one student's two files, so a person decides. */
function groupRemarks(found: readonly Found[]): Remark[] {
  const files = [...new Set(found.filter(({ isTrace }) => !isTrace).map(({ path }) => `"${path}"`))];
  if (files.length < 2) return [];
  return [{ topic: 'several-students', message: `${files.join(', ')} may each be another student's` }];
}

function traceRemarks(found: readonly Found[]): Remark[] {
  const traces = found.filter(({ isTrace }) => isTrace);
  if (traces.some(({ shortfall }) => !shortfall)) return [];
  return traces.map(({ path, shortfall }) => ({
    topic: 'trace-shows-no-check',
    message: `in "${basename(path)}", ${shortfall}`,
  }));
}

const MOST_OF_A_TOPIC = 20;

/** Gravest first, and each once: an export and its trace hold one workflow. */
function distinct(remarks: readonly Remark[]): Remark[] {
  const once = [...groupBy(remarks, ({ message }) => message).values()].map(([first]) => first!);
  const byTopic = groupBy(once.sort(gravestFirst), ({ topic }) => topic);
  return [...byTopic.values()].flatMap((same) => same.slice(0, MOST_OF_A_TOPIC));
}

const LONGEST_TEXT = 800;

/** It also cuts a long text short, and looks for a secret that code put together as it ran, which no file holds. */
function maskOfAll(masks: readonly Mask[]): Mask {
  return (whole) => {
    const text = whole.slice(0, 2 * LONGEST_TEXT);
    const masked = anyMask([maskOfSecretsIn(text), ...masks])(text);
    return masked.length > LONGEST_TEXT ? `${masked.slice(0, LONGEST_TEXT)}…` : masked;
  };
}
