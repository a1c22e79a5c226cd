import { isObject, valueAt, type JsonObject } from '../../common/json.ts';
import { describe } from '../../nodes/describe.ts';
import { converted } from '../field-types.ts';
import type { Turn } from '../state.ts';
import { modelled } from '../stops.ts';
import type { Answer } from '../types.ts';

const SECONDS = { seconds: 1, minutes: 60, hours: 3600, days: 86_400 };

export function secondsIn(unit: unknown): number {
  return modelled(SECONDS, unit, 'the wait unit');
}

export function secondsUntil({ run }: Turn, moment: JsonObject[string]): number {
  return (Date.parse(converted('Date and Time', moment, 'dateTime') as string) - run.meter.now()) / 1000;
}

/** Whether the answer is that no one answers. The clock then moves to the node's limit, and without one the run stays waiting. */
export function timedOut(turn: Turn, answer: Answer, parameters: JsonObject): boolean {
  if (valueAt(answer, ['$timeout']) !== true) return false;
  if (!describe(turn.node).question?.canTimeOut) turn.run.waiting = true;
  else {
    const group = valueAt(parameters, ['options', 'limitWaitTime', 'values']);
    const {
      limitType,
      maxDateAndTime,
      resumeAmount = 0,
      resumeUnit = 'hours',
    } = isObject(group) ? group : parameters;
    const seconds =
      limitType === 'atSpecifiedTime'
        ? secondsUntil(turn, maxDateAndTime)
        : Number(resumeAmount) * secondsIn(resumeUnit);
    if (seconds > 0) turn.run.meter.waited += seconds;
  }
  return true;
}
