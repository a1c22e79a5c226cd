// From all that one student handed in to their result.
import { maskOfSecretsIn, type Mask } from '../analysis/secrets/mask.ts';
import { anyMask } from '../analysis/secrets/masked.ts';
import { groupBy } from '../common/group-by.ts';
import type { Workflow } from '../export/workflow.ts';
import { linkAmong, partsOf } from '../nodes/sub-workflow.ts';
import { pinOf } from '../run/start.ts';
import { handedIn, type Found, type HandedIn } from './evidence.ts';
import { Examination, judge, type Judgement } from './judge.ts';
import { stepsBeforeReply } from './places.ts';
import { personalRemarks } from './record.ts';
import { Rehearsal, type Effort } from './rehearsal.ts';
import { gravestFirst, type FileAccount, type Graded, type Reason } from './result.ts';
import type { Rubric } from './rubric/rubric.ts';
import { levelOf, scoreOf } from './score.ts';
import { nodeIdsOf } from './shared-ids.ts';
import { criterionOf, TRACE_ADVICE, type Remark } from './topics.ts';
import { traceOf } from './trace.ts';
import type { Upload } from './uploads/files.ts';
import { basename } from './uploads/names.ts';
import type { Student } from './uploads/students.ts';

export interface Terms {
  readonly rubric: Rubric;
  /** A note fails. */
  readonly strict?: boolean;
}

/** It does not throw: whatever goes wrong costs only this student's result. */
export async function grade(
  { label, id, late, mayBeGroup }: Pick<Student, 'label' | 'id' | 'late' | 'mayBeGroup'>,
  uploads: AsyncIterable<Upload> | Iterable<Upload>,
  { rubric, strict }: Terms,
): Promise<Graded> {
  const effort = { runs: 0, seconds: 0 };
  const all = await handedIn(rubric, uploads);
  const { judged, remarks: aboutWork } = await judgeAll(rubric, all.found, effort);
  const remarks = distinct(rubric, [
    ...all.remarks,
    ...fileRemarks(all),
    ...aboutWork,
    ...(mayBeGroup ? groupRemarks(all.found) : []),
  ]);
  const open = judged.length > 0 ? new Map(judged.flatMap((one) => [...one.open])) : undecided(rubric);

  const mask = maskOfAll(all.masks);
  const reasons = remarks.map((remark): Reason => {
    const { topic, message, fix, node, file } = remark;
    const {
      title,
      feedback = 'Try this case in n8n, and compare what happens with the exercise.',
      revisit,
    } = criterionOf(rubric.criteria, topic);
    const level = levelOf(rubric, remark);
    const advice = topic === 'cannot-run' && takesTraces(rubric) ? `${feedback} ${TRACE_ADVICE}` : feedback;
    return {
      topic,
      level,
      title,
      message: mask(message),
      fix: mask(fix ?? advice),
      revisit,
      node: node && mask(node),
      file: file && mask(file),
    };
  });
  const files = all.files.map(({ path, kind, reason }) => ({
    path: mask(path),
    kind,
    reason: reason && mask(reason),
  }));
  const score = scoreOf(rubric, { remarks, open }, strict);
  // A workflow that could not be judged is not shown, since drawing it would go no better.
  const gravest = judged.find(({ path }) => path === remarks[0]?.file) ?? judged[0];
  const outcome = remarks.find(({ run, file }) => run && file === gravest?.path)?.run ?? gravest?.first;
  return {
    exercise: { title: rubric.title, passed: rubric.passed },
    submission: { student: mask(label), id, late, ...score, reasons, files, effort: { runs: effort.runs } },
    shown: gravest && !gravest.crashed ? { workflow: gravest.workflow, outcome, mask } : undefined,
    nodeIds: nodeIdsOf(all.found.map(({ workflow }) => workflow)),
  };
}

type Judged = Judgement & Found & { readonly crashed?: true; readonly shortfall?: string };

const takesTraces = ({ cases }: Rubric): boolean => cases.some(({ trace }) => trace);

const undecided = ({ criteria }: Rubric): Judgement['open'] =>
  new Map(criteria.map(({ id }) => [id, 'undecided']));

/** n8n fills in defaults when it saves an execution, so its workflow is known by its nodes and connections. */
const outlineOf = ({ steps }: Workflow): string =>
  JSON.stringify(
    steps
      .map(({ name, type, outgoing }) =>
        [name, type, outgoing.map(({ to, output }) => [to.name, output])].join(),
      )
      .sort(),
  );

async function judgeAll(
  rubric: Rubric,
  found: readonly Found[],
  effort: Effort,
): Promise<{ judged: Judged[]; remarks: Remark[] }> {
  const exports = found.filter(({ isTrace }) => !isTrace).map(({ workflow }) => workflow);
  linkAmong(exports);
  for (const { workflow } of found) linkAmong([workflow], (id) => exports.find(({ json }) => json.id === id));
  const calledBy = (workflow: Workflow): Workflow[] =>
    exports.length > 1 || !exports.includes(workflow)
      ? partsOf(workflow).filter((part) => part !== workflow && exports.includes(part))
      : [];

  const all: Judged[] = [];
  const personal: Remark[] = [];
  for (const one of found) {
    const { workflow, path: file, isTrace, execution } = one;
    const inFile = (remarks: readonly Remark[]): Remark[] => remarks.map((remark) => ({ ...remark, file }));
    try {
      if (
        found.some(
          (other) =>
            calledBy(other.workflow).includes(workflow) && !calledBy(workflow).includes(other.workflow),
        )
      )
        continue;
      const rehearsal = new Rehearsal(rubric, workflow, calledBy(workflow), effort);
      const saved = isTrace
        ? [one]
        : found.filter((other) => other.isTrace && outlineOf(other.workflow) === outlineOf(workflow));
      const traces = saved.flatMap(({ execution }) =>
        takesTraces(rubric) && execution ? traceOf(rubric, execution) : [],
      );
      const failureIn = (trace: (typeof traces)[number]): string | undefined =>
        trace.shortfall ??
        new Examination(rehearsal).ofTrace(trace).remarks.find((remark) => levelOf(rubric, remark) === 'fail')
          ?.message;
      const trace = traces.find((one) => !failureIn(one)) ?? traces.find(({ shortfall }) => !shortfall);
      const judgement = await judge(rehearsal, trace);
      const shortfall =
        !isTrace || !takesTraces(rubric)
          ? undefined
          : traces[0]
            ? failureIn(traces[0])
            : 'its run data is missing or damaged';
      all.push({ ...one, ...judgement, shortfall, remarks: distinct(rubric, inFile(judgement.remarks)) });
      const pinned = workflow.nodes.map((node) => ({
        node: node.name,
        outputs: [pinOf(node)?.map(({ json }) => json) ?? []],
      }));
      const ran = stepsBeforeReply(rehearsal.places, execution?.route ?? []);
      personal.push(...inFile(personalRemarks(rubric, [...rehearsal.opening, ...ran, ...pinned])));
    } catch (error) {
      const message = `flowlatch failed on ${basename(file)}: ${(error as Error).message}`;
      all.push({
        ...one,
        crashed: true,
        open: undecided(rubric),
        remarks: [{ topic: 'cannot-run', message, file }],
      });
    }
  }
  const { judged, remarks } = chosen(rubric, all);
  return { judged, remarks: [...remarks, ...personal] };
}

/** The workflows that count, with all that is to be said about them. */
function chosen(rubric: Rubric, all: readonly Judged[]): { judged: Judged[]; remarks: Remark[] } {
  // A trace that does not show the test may be of an earlier draft, so it counts only where there is nothing else.
  const meant = all.some(({ shortfall }) => !shortfall) ? all.filter(({ shortfall }) => !shortfall) : all;
  const scores = new Map(meant.map((one) => [one, scoreOf(rubric, one)]));
  const failing = meant.filter((one) => scores.get(one)!.verdict === 'fail');
  const rest = failing.length < meant.length ? meant.filter((one) => !failing.includes(one)) : meant;
  const most = Math.max(...rest.map((one) => scores.get(one)!.points.earned));
  const judged = rest.filter(
    (one) => scores.get(one)!.verdict === 'review' || scores.get(one)!.points.earned === most,
  );
  const remarks = judged.flatMap((one) => one.remarks);
  if (failing.length === meant.length) return { judged, remarks };

  // Only the student knows which of them is meant.
  for (const {
    path: file,
    remarks: [gravest],
  } of failing)
    remarks.push({
      topic: 'several-workflows',
      message: `"${basename(file)}" would fail: ${gravest?.message}`,
      file,
    });
  const traces = all.filter(({ isTrace }) => isTrace);
  const level = traces.length < all.length ? 'note' : 'review';
  for (const { path: file, shortfall } of traces.every((trace) => trace.shortfall) ? traces : [])
    remarks.push({
      topic: 'trace-shows-no-check',
      level,
      message: `in "${basename(file)}", ${shortfall}`,
      file,
    });
  return { judged, remarks };
}

function fileRemarks({ files, found }: HandedIn): Remark[] {
  const refused = files.filter(({ kind }) => kind === 'refused');
  if (found.length > 0 || refused.length > 0) return refused.map((file) => unread('over-limit', file));
  const own = files.filter(({ kind }) => kind !== 'system');
  if (own.length === 0) return [{ topic: 'nothing-to-run', message: 'no file was handed in' }];
  const topic = own.every(({ kind }) => kind === 'picture') ? 'only-pictures' : 'nothing-to-run';
  return own.map((file) => unread(topic, file));
}

function unread(topic: string, { path, kind, reason }: FileAccount): Remark {
  const fate = kind === 'picture' ? 'is a picture, which a person must look at' : `was not read: ${reason}`;
  return { topic, message: `"${basename(path)}" ${fate}`, file: path };
}

/** Names alone do not tell `kim.json` and `lee.json` from one student's two files, so a person decides. */
function groupRemarks(found: readonly Found[]): Remark[] {
  const files = [...new Set(found.filter(({ isTrace }) => !isTrace).map(({ path }) => `"${path}"`))];
  if (files.length < 2) return [];
  return [{ topic: 'several-students', message: `${files.join(', ')} may each be another student's` }];
}

const MOST_OF_A_TOPIC = 20;

/** Gravest first, and each once: an export and its trace hold one workflow. */
function distinct(rubric: Rubric, remarks: readonly Remark[]): Remark[] {
  const once = [...groupBy(remarks, ({ topic, message }) => topic + message).values()].map(
    ([first]) => first!,
  );
  const levelled = once.map((remark) => ({ ...remark, level: levelOf(rubric, remark) })).sort(gravestFirst);
  const byTopic = groupBy(levelled, ({ topic, level }) => `${level} ${topic}`);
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
