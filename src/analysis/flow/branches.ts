// Which items leave a branching node by which output.
import { behaviourOf } from '../../nodes/describe.ts';
import type { Branches, Condition } from '../../nodes/description.ts';
import { isBounded } from '../../script/interpreter/conditions.ts';
import { NO_EVIDENCE, YES, type Evidence } from '../../script/values/evidence.ts';
import { fitsOnlyWords } from '../../script/values/patterns.ts';
import type { Source, Standing } from '../../script/values/taint.ts';
import {
  and,
  EITHER_WAY,
  equal,
  less,
  matches,
  not,
  or,
  present,
  truthy,
  type Outcome,
} from '../../script/values/tests.ts';
import { constantIn, isOnly, type Value } from '../../script/values/value.ts';
import type { ValueOf } from './settings.ts';
import { answerIn, checkOn, withEvidence, type State } from './state.ts';

/** The items that one rule of a branching node takes, or that fit none. */
export interface Exit {
  readonly output: number;
  readonly state: State;
  /** False where the values that arrive cannot lead here. */
  readonly isPossible: boolean;
  /** What a person has answered, by this test alone. */
  readonly answer: Standing['approval'];
  /** The replies that have failed a check here, and those that have passed one that others fail. */
  readonly failed: readonly Source[];
  readonly passed: readonly Source[];
}

export interface Branching {
  readonly exits: readonly Exit[];
  /** The left side of each condition. */
  readonly operands: readonly Value[];
  /** It compares two numbers of which something is known. */
  readonly counts: boolean;
}

export function branch(
  { rules, otherwise }: Branches,
  takesEvery: boolean,
  arrival: State,
  valueOf: ValueOf,
): Branching {
  const operands: Value[] = [];
  let counts = false;
  const testOf = (condition: Condition): Outcome => {
    const [left, right] = [valueOf(condition.left), valueOf(condition.right)];
    operands.push(left);
    counts ||= (isBounded(left) || isBounded(right)) && !left.isOpen && !right.isOpen;
    // A test of a field that is not there is a mistake, and nothing should rest on how it comes out.
    const outcome = isOnly(left, 'undefined') ? EITHER_WAY : outcomeOf(condition, left, right);
    return condition.isNegated ? not(outcome) : outcome;
  };

  let earlier: Outcome = { yes: undefined, no: NO_EVIDENCE };
  const ways = rules.map(({ output, conditions, needsAll }) => {
    const outcomes = conditions.map(testOf);
    const fits = outcomes.length > 0 ? outcomes.reduce(needsAll ? and : or) : EITHER_WAY;
    const saysYes = (at: number): boolean => answerIn(outcomes[at]!.yes ?? NO_EVIDENCE) === 'given';
    const isByExclusion =
      conditions.some(({ isNegated }) => isNegated) &&
      !(needsAll && conditions.some(({ isNegated }, at) => !isNegated && saysYes(at)));
    const evidence = (takesEvery || !earlier.no ? fits : and({ yes: earlier.no, no: undefined }, fits)).yes;
    const isPossible = !!evidence && (takesEvery || !!earlier.no);
    earlier = or(earlier, fits);
    return { output, evidence: evidence ?? NO_EVIDENCE, isPossible, isByExclusion };
  });
  const hasYes = ways.some(({ evidence }) => answerIn(evidence) === 'given');
  ways.push({
    output: otherwise,
    evidence: withoutSilence(earlier.no ?? NO_EVIDENCE, hasYes),
    isPossible: !!earlier.no,
    isByExclusion: false,
  });

  const tested = [...new Set(ways.map(({ evidence }) => evidence))];
  const exits = ways.map(({ output, evidence, isPossible, isByExclusion }) =>
    exitWith(arrival, output, isByExclusion ? withoutSilence(evidence) : evidence, tested, isPossible),
  );
  return { exits, operands, counts };
}

/** That an answer is not a no is a yes only if an answer must come, and no other rule is for a yes. */
function withoutSilence(evidence: Evidence, hasYes = false): Evidence {
  if (evidence.length === 0) return evidence;
  return evidence.filter(
    ({ source, flags }) => flags !== YES || !(hasYes || behaviourOf(source.node).question?.canTimeOut),
  );
}

function exitWith(
  arrival: State,
  output: number,
  evidence: Evidence,
  all: readonly Evidence[],
  isPossible: boolean,
): Exit {
  if (all.every(({ length }) => length === 0))
    return { output, state: arrival, isPossible, answer: 'none', failed: [], passed: [] };
  const others = all.filter((other) => other !== evidence);
  const checkOf = (reply: Source): ReturnType<typeof checkOn> => checkOn(reply, evidence, others);
  const replies = [...arrival.replies.keys()];
  const failsElsewhere = (reply: Source): boolean =>
    others.some((other) => checkOn(reply, other, [evidence]) === 'failed');
  return {
    output,
    state: withEvidence(arrival, evidence, checkOf),
    isPossible,
    answer: answerIn(evidence),
    failed: replies.filter((reply) => checkOf(reply) === 'failed'),
    passed: replies.filter((reply) => checkOf(reply) === 'passed' && failsElsewhere(reply)),
  };
}

function outcomeOf({ test }: Condition, left: Value, right: Value): Outcome {
  switch (test) {
    case 'true':
      return truthy(left);
    case 'exists':
    case 'filled':
      return present(left, test === 'filled');
    case 'equals':
      return equality(left, right);
    case 'less':
      return less(left, right, false);
    case 'greater':
      return not(less(left, right, true));
    case 'regex':
      return matches(left, right, fitsOnlyWords(String(constantIn(right))));
    default:
      return matches(left, right);
  }
}

/** n8n converts both sides to the condition's type, and can ignore case. */
function equality(left: Value, right: Value): Outcome {
  const wanted = String(constantIn(right));
  if (left.cases.some(({ kind }) => kind === 'boolean') && (wanted === 'true' || wanted === 'false'))
    return wanted === 'true' ? truthy(left) : not(truthy(left));
  return equal(left, right, true);
}
