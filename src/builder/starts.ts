import { add, Chain, type Settings } from './chain.ts';
import { NOTHING, together, type Flow } from './flow.ts';
import {
  anyNode,
  type Fixed,
  type WithCredentials,
  type ParametersOf,
  type TypeKey,
  type UntypedType,
} from './nodes/any.ts';
import type { Returning } from './nodes/code.ts';
import { manualTriggerNode, mergeNode, noteNode } from './nodes/plain.ts';
import type { NodeSettings, Versioned } from './settings.ts';
import type { Shape } from './shape.ts';
import { trail } from './step.ts';
import type { Described, Dynamic, NewName, Ran, Untyped } from './types.ts';

type Joinable = Chain<Untyped, never>;
type ItemOf<Joined> = Joined extends Chain<infer Item, never> ? Item : never;
type UpstreamOf<Joined> = Joined extends Chain<Untyped, infer Upstream> ? Upstream : never;

/** Starts a chain at a Manual Trigger. */
export function manual<Name extends string = 'Manual Trigger'>(
  name?: Name,
  settings: NodeSettings = {},
): Chain<{}, Ran<Name, {}>> {
  return add(NOTHING, name ?? 'Manual Trigger', manualTriggerNode(), settings);
}

/** Starts a chain at any node, such as a trigger. */
export function start<
  Name extends string,
  Type extends TypeKey | UntypedType,
  const Returns extends Shape = 'unknown',
>(
  name: Name,
  type: Type,
  parameters?: Fixed<ParametersOf<Type, Dynamic<Untyped, never>>>,
  settings: WithCredentials<Settings, Type> & Returning<Returns> = {},
): Chain<Described<Returns>, Ran<Name, Described<Returns>>> {
  return add(NOTHING, name, anyNode(type, parameters as object, settings.returns), settings as Settings);
}

/** Leads several chains into the same next node, which runs for each of them. */
export function join<const Joined extends readonly Joinable[]>(
  ...chains: Joined
): Chain<ItemOf<Joined[number]>, UpstreamOf<Joined[number]>> {
  return new Chain(together(chains));
}

/** Merge, which waits for all its inputs. Each chain enters by the input at its place in the list. */
export function merge<
  Name extends string,
  const Joined extends readonly Joinable[],
  Version extends 2 | 2.1 | 3 | 3.1 | 3.2 = 3.2,
  const Returns extends Shape = 'unknown',
>(
  name: NewName<Name, UpstreamOf<Joined[number]>>,
  inputs: Joined,
  parameters: NoInfer<
    ParametersOf<`merge@${Version}`, Dynamic<Untyped, UpstreamOf<Joined[number]>>>
  > = {} as never,
  settings: Settings & Versioned<[Version]> & Returning<Returns> = {},
): Chain<Described<Returns>, UpstreamOf<Joined[number]> | Ran<Name, Described<Returns>>> {
  const { version = 3.2, ...rest } = settings;
  const definition = mergeNode(version, inputs.length, parameters as object, settings.returns);
  return add(together(inputs.map((chain, input) => chain.intoInput(input))), name, definition, rest);
}

export interface NoteLook {
  readonly width?: number;
  readonly height?: number;
  readonly color?: number;
}

/** A sticky note, in Markdown. */
export function note(name: string, content: string, look: NoteLook = {}, settings: NodeSettings = {}): Flow {
  return { trail: add(NOTHING, name, noteNode(content, look), settings).trail, ends: [] };
}

export interface Ports {
  readonly kind?: string;
  readonly output?: number;
  readonly input?: number;
}

/** Any connection, by the names of its nodes, and untyped. */
export function connect(
  from: string,
  to: string,
  { kind = 'main', output = 0, input = 0 }: Ports = {},
): Flow {
  return { trail: trail([], [{ from, to, kind, output, input, byName: true }]), ends: [] };
}
