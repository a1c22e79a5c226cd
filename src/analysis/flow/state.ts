import type { WorkflowNode } from '../../export/workflow.ts';
import {
  DIFFERED,
  flagsFor,
  MATCHED,
  MISFIT,
  NO,
  PINNED,
  YES,
  type Evidence,
} from '../../script/values/evidence.ts';
import {
  changed,
  distinct,
  isText,
  UNGUARDED,
  type Source,
  type Standing,
  type Taint,
  type Taints,
} from '../../script/values/taint.ts';
import { isSame, join, mapTaints, openObject, widen, type Value } from '../../script/values/value.ts';

/** What is known of the items on a connection. */
export interface State {
  /** Their fields. */
  readonly item: Value;
  /** The names of their files. Undefined where that is not known. */
  readonly files: readonly string[] | undefined;
  /** A node before this point is known to make several of them. */
  readonly severalFrom: WorkflowNode | undefined;
  /** Each reply so far, oldest first, with the least that any route here has done about it. */
  readonly replies: ReadonlyMap<Source, Standing>;
  /** The fields of untrusted text that every route here has held to a fixed list or a pattern. */
  readonly pinned: readonly Source[];
  /** A node on the way that was given untrusted text, and that we could not follow. */
  readonly unfollowed: WorkflowNode | undefined;
}

export const UNKNOWN_STATE: State = {
  item: openObject([]),
  files: undefined,
  severalFrom: undefined,
  replies: new Map(),
  pinned: [],
  unfollowed: undefined,
};

/** Each guard copies the replies, so only the latest are kept. An older one then counts as unguarded. */
const MOST_REPLIES = 32;

export function withReply({ replies }: State, reply: Source, standing: Standing): State['replies'] {
  const earlier = [...replies].filter(([source]) => source !== reply);
  return new Map([...earlier.slice(1 - MOST_REPLIES), [reply, standing]]);
}

const CHECKS = { none: 0, failed: 1, passed: 2 };
const APPROVALS = { refused: 0, none: 1, given: 2 };

function least(a: Standing, b: Standing): Standing {
  return {
    check: CHECKS[a.check] < CHECKS[b.check] ? a.check : b.check,
    approval: APPROVALS[a.approval] < APPROVALS[b.approval] ? a.approval : b.approval,
  };
}

function raised(standing: Standing, { check = 'none', approval = 'none' }: Partial<Standing>): Standing {
  return {
    check: CHECKS[check] > CHECKS[standing.check] ? check : standing.check,
    approval: approval === 'none' ? standing.approval : approval,
  };
}

/** A taint with all that the routes to this state have done about it. */
export function inEffect(taint: Taint, { replies, pinned }: State): Taint {
  const { source } = taint;
  const route = replies.get(source.root) ?? UNGUARDED;
  const { check, approval } = raised(taint, taint.approval === 'given' ? { check: route.check } : route);
  const form = isText(taint) && pinned.includes(source) ? 'figure' : taint.form;
  return check === taint.check && approval === taint.approval && form === taint.form
    ? taint
    : changed(taint, { check, approval, form });
}

/** Where routes meet, each value keeps what its own route did about it. */
function stampedItem(state: State): Value {
  return mapTaints(state.item, (taints: Taints) => distinct(taints.map((taint) => inEffect(taint, state))));
}

/** The state where items come by one route or the other, or with `needsBoth`, by both at once. */
export function joinStates(a: State, b: State, needsBoth = false): State {
  if (a === b) return a;
  const isAlike = a.replies === b.replies && a.pinned === b.pinned;
  return {
    item: isAlike ? join(a.item, b.item) : join(stampedItem(a), stampedItem(b)),
    files: a.files && b.files && (a.files === b.files ? a.files : [...new Set([...a.files, ...b.files])]),
    severalFrom: a.severalFrom ?? b.severalFrom,
    replies: isAlike ? a.replies : joinReplies(a.replies, b.replies, needsBoth),
    pinned: joinPinned(a.pinned, b.pinned, needsBoth),
    unfollowed: a.unfollowed ?? b.unfollowed,
  };
}

function joinReplies(a: State['replies'], b: State['replies'], needsBoth: boolean): State['replies'] {
  const replies = new Map(a);
  for (const [source, one] of b) {
    const other = replies.get(source) ?? one;
    if (replies.size < MOST_REPLIES || replies.has(source))
      replies.set(source, needsBoth ? raised(one, other) : least(one, other));
  }
  return replies;
}

function joinPinned(a: State['pinned'], b: State['pinned'], needsBoth: boolean): State['pinned'] {
  if (a === b) return a;
  return needsBoth ? [...new Set([...a, ...b])] : a.filter((one) => b.includes(one));
}

export function widenState(state: State): State {
  return { ...state, item: widen(state.item) };
}

export function isSameState(a: State | undefined, b: State | undefined): boolean {
  if (a === b || !a || !b) return a === b;
  const isSameStanding = ([source, { check, approval }]: [Source, Standing]): boolean =>
    b.replies.get(source)?.check === check && b.replies.get(source)?.approval === approval;
  return (
    a.files?.length === b.files?.length &&
    !a.severalFrom === !b.severalFrom &&
    !a.unfollowed === !b.unfollowed &&
    a.pinned.length === b.pinned.length &&
    a.replies.size === b.replies.size &&
    [...a.replies].every(isSameStanding) &&
    isSame(a.item, b.item)
  );
}

/** The state after a guard has vouched for some of the replies. */
export function guarded(state: State, gainOf: (reply: Source) => Partial<Standing> | undefined): State {
  let replies: Map<Source, Standing> | undefined;
  for (const [reply, standing] of state.replies) {
    const gain = gainOf(reply);
    if (gain) (replies ??= new Map(state.replies)).set(reply, raised(standing, gain));
  }
  return replies ? { ...state, replies } : state;
}

export const APPROVED = { check: 'passed', approval: 'given' } as const;

/**
 * What one way out of a test says about a reply. `others` is the evidence on the other ways.
 * A way on which no one test is sure to have held has failed, if another way has passed them.
 */
export function checkOn(reply: Source, evidence: Evidence, others: readonly Evidence[]): Standing['check'] {
  const passes = (flags: number): boolean => !!(flags & (MATCHED | DIFFERED)) && !(flags & MISFIT);
  const flags = flagsFor(evidence, reply);
  if (passes(flags)) return 'passed';
  if (others.some((other) => passes(flagsFor(other, reply)))) return 'failed';
  return flags & (MATCHED | DIFFERED) ? 'passed' : flags ? 'failed' : 'none';
}

/** What a person answered, by the evidence. */
export function answerIn(evidence: Evidence): Standing['approval'] {
  const flags = evidence.reduce((all, one) => all | one.flags, 0);
  return flags & NO ? 'refused' : flags & YES ? 'given' : 'none';
}

/** The state of the items for which some evidence holds. `checkOf` says what that means for each reply. */
export function withEvidence(
  state: State,
  evidence: Evidence,
  checkOf: (reply: Source) => Standing['check'],
): State {
  const approval = answerIn(evidence);
  const after = guarded(state, (reply) => {
    const check = approval === 'none' ? checkOf(reply) : 'passed';
    return check === 'none' ? undefined : { check, approval };
  });
  const pinned = evidence.filter(({ flags }) => flags & PINNED).map(({ source }) => source);
  return pinned.length > 0
    ? { ...after, pinned: [...new Set([...state.pinned, ...pinned])].slice(-MOST_REPLIES) }
    : after;
}
