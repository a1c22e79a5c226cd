import { BASE } from '../../export/workflow.ts';
import { converted } from '../field-types.ts';
import { setting } from '../settings.ts';
import type { Execute, Executors, Turn } from '../state.ts';
import { modelled, NodeError } from '../stops.ts';

const SECONDS = { seconds: 1, minutes: 60, hours: 3600, days: 86_400 };

/** n8n sleeps through a shorter wait, and puts the execution aside for a longer one. */
const LONGEST_SLEEP = 65;

const wait: Execute = (turn) => {
  const seconds = secondsToWait(turn);
  if (seconds >= LONGEST_SLEEP) turn.run.waiting = true;
  else if (seconds > 0) turn.run.meter.waited += seconds;
  return [turn.items];
};

function secondsToWait(turn: Turn): number {
  const resume = setting(turn, 'resume');
  if (resume === 'specificTime') {
    const until = converted('Date and Time', setting(turn, 'dateTime'), 'dateTime') as string;
    return (Date.parse(until) - turn.run.meter.now()) / 1000;
  }
  if (resume !== 'timeInterval') return Infinity;
  const amount = converted('Wait Amount', setting(turn, 'amount'), 'number');
  if (typeof amount !== 'number' || amount < 0)
    throw new NodeError('the wait amount must be a number, 0 or more');
  return amount * modelled(SECONDS, setting(turn, 'unit'), 'the wait unit');
}

export default { [`${BASE}wait`]: wait } satisfies Executors;
