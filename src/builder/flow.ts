import { UserError } from '../common/user-error.ts';
import type { OnError } from '../export/workflow.ts';
import { SLOTS, type NodeSettings, type Slot } from './settings.ts';
import { trail, unroll, type End, type Link, type Step, type Trail } from './step.ts';

/** Some nodes and their connections, with the places where they end. */
export interface Flow {
  readonly trail: Trail;
  readonly ends: readonly End[];
}

export const NOTHING: Flow = { trail: trail([]), ends: [] };

export function together(flows: readonly Flow[]): Flow {
  return { trail: trail(flows.map((flow) => flow.trail)), ends: flows.flatMap((flow) => flow.ends) };
}

export function leavingBy({ trail, ends }: Flow, output: number | string): Flow {
  const entry = ends.find(({ entryOf }) => entryOf);
  if (entry)
    throw new UserError(
      `node "${entry.from}": a branch after it cannot start with on(), since it has its output already`,
    );
  return { trail, ends: ends.map((end) => ({ ...end, output })) };
}

/** Ends a flow at a node of that name. Without a name, it ends in the open. */
export function leadTo(flow: Flow, to: string | undefined): Flow {
  // A branch that several outputs lead to ends once for each, and n8n would send its items along every copy.
  const links = [...new Set(flow.ends)].map((end) => ({ ...end, to, kind: 'main', byName: true }));
  return { trail: trail([flow.trail], links), ends: [] };
}

export function append(flow: Flow, step: Step): Flow {
  const links: Link[] = flow.ends.map((end) => ({ ...end, to: step.name, kind: 'main' }));
  const before = [flow.trail];
  for (const [slot, kind] of Object.entries(SLOTS)) {
    [step.settings[slot as Slot] ?? []].flat().forEach((subNode, at) => {
      if (!subNode?.trail)
        throw new UserError(`node "${step.name}": its ${slot} must come from chatModel() or subNode()`);
      // Each model has an input of its own, such as Fallback Model. Tools share one.
      links.push({ from: subNode.name, output: 0, to: step.name, input: slot === 'model' ? at : 0, kind });
      before.push(subNode.trail);
    });
  }
  return { trail: trail(before, links, step), ends: [{ from: step.name, output: 0, input: 0 }] };
}

/** Gives the last node of a chain these settings, unless it has its own. */
export function withDefaults({ trail, ends }: Flow, defaults: NodeSettings): Flow {
  const step = trail.step && {
    ...trail.step,
    settings: {
      ...defaults,
      ...trail.step.settings,
      onError: trail.step.settings.onError ?? defaults.onError,
    },
  };
  return { trail: { ...trail, step }, ends };
}

/** Builds the nodes of a branch on from its start. */
export type Grow = (start: Flow) => Flow;

/** Null while a branch is being built. */
const grown = new WeakMap<object, { flow: Flow; heads: readonly Link[] } | null>();

/** Leads a flow into a branch. A branch is built once, so every flow that is led into it reaches the same nodes. */
export function enter(from: Flow, branch: object, grow: Grow): Flow {
  const { flow, heads } = grown.get(branch) ?? growOnce(branch, grow, from.ends[0]?.from);
  const plugIn = <Plugged extends End>(end: Plugged): Plugged[] =>
    from.ends.map(({ from, output, input, entryOf }) => ({
      ...end,
      from,
      output,
      input: end.input || input,
      entryOf,
    }));
  return {
    trail: trail([from.trail, flow.trail], heads.flatMap(plugIn)),
    ends: flow.ends.flatMap((end) => (end.entryOf === branch ? plugIn(end) : end)),
  };
}

function growOnce(branch: object, grow: Grow, after = ''): { flow: Flow; heads: readonly Link[] } {
  if (grown.has(branch))
    throw new UserError(
      `node "${after}": it leads back into its own branch. If the loop is meant, use backTo()`,
    );
  grown.set(branch, null);
  try {
    const flow = grow({
      trail: NOTHING.trail,
      ends: [{ from: after, output: 0, input: 0, entryOf: branch }],
    });
    if (!flow?.trail) throw new UserError(`node "${after}": a branch after it does not return its chain`);
    const heads = unroll([flow.trail]).links.filter(({ entryOf }) => entryOf === branch);
    grown.set(branch, { flow, heads });
    return { flow, heads };
  } catch (error) {
    grown.delete(branch);
    throw error;
  }
}

/** The settings of a node in a chain, whose On Error can be the branch that failed items take. */
export interface SettingsWith<Failed> extends Omit<NodeSettings, 'onError'> {
  readonly onError?: OnError | Failed;
}
