// Wait, and the pages of a form after its first.
import { BASE } from '../../export/workflow.ts';
import { describe } from '../../nodes/describe.ts';
import { asking } from '../answers/answered.ts';
import { parametersOf } from '../answers/parameters.ts';
import { nextAnswer, record } from '../answers/script.ts';
import { secondsIn, secondsUntil } from '../answers/waiting.ts';
import { converted } from '../field-types.ts';
import { setting } from '../settings.ts';
import type { Execute, Executors, Ports, Turn } from '../state.ts';
import { NodeError } from '../stops.ts';
import type { Work } from '../work.ts';

/** n8n sleeps through a shorter wait, and puts the execution aside for a longer one. */
const LONGEST_SLEEP = 65;

const wait: Execute = function* (turn) {
  const resume = setting(turn, 'resume');
  if (resume === 'form') return yield* submitted(turn);
  if (resume === 'webhook') return yield* asking(turn);
  const seconds = resume === 'specificTime' ? secondsUntil(turn, setting(turn, 'dateTime')) : interval(turn);
  // Any answer lets the time pass.
  if (seconds >= LONGEST_SLEEP && (yield* nextAnswer(turn, 0, {})) === undefined) turn.run.waiting = true;
  else if (seconds > 0) turn.run.meter.waited += seconds;
  return [turn.items];
};

function interval(turn: Turn): number {
  const amount = converted('Wait Amount', setting(turn, 'amount'), 'number');
  if (typeof amount !== 'number' || amount < 0)
    throw new NodeError('the wait amount must be a number, 0 or more');
  return amount * secondsIn(setting(turn, 'unit'));
}

function submitted(turn: Turn): Work<Ports> {
  return asking(turn, { submittedAt: new Date(turn.run.meter.now()).toISOString(), formMode: 'test' });
}

const form: Execute = (turn) => {
  if (describe(turn.node).question) return submitted(turn);
  record(turn, parametersOf(turn, 0));
  return [turn.items];
};

export default {
  [`${BASE}wait`]: { execute: wait, isAnswered: true },
  [`${BASE}form`]: { execute: form, isAnswered: true },
} satisfies Executors;
