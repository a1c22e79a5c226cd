import type { JsonObject } from '../common/json.ts';
import { UserError } from '../common/user-error.ts';
import type { Export } from '../export/read.ts';
import { callsModel } from '../nodes/models.ts';
import { executionsIn, type SavedExecution } from './execution.ts';
import { fixtureOf } from './start.ts';
import type { RunnerOptions } from './state.ts';

/** Fills in the options that are not given from the execution in a file, which an error calls `name`. */
export function replaying(read: Export, name: string, given: RunnerOptions): RunnerOptions {
  const [execution] = executionsIn(read);
  if (!execution)
    throw new UserError(`${name} is no execution with its data: fetch it with ?includeData=true`);
  return {
    ...given,
    input: given.input ?? inputOf(execution),
    replies: given.replies ?? execution.replies,
    // A pinned model would ignore the replies.
    keepPin: (node) => !callsModel(node),
  };
}

function inputOf({ workflow, route }: SavedExecution): readonly JsonObject[] | undefined {
  const trigger = workflow.byName.get(route[0]?.node ?? '');
  const fixture = trigger && fixtureOf(trigger);
  const source = route.find(({ node }) => node === fixture?.name) ?? route[0];
  return source?.outputs[0];
}
