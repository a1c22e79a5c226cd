import { UserError } from '../common/user-error.ts';
import type { OnError } from '../export/workflow.ts';
import { askingLoop, type Asking } from './ask-first.ts';
import type { Contract } from './contract/contract.ts';
import type { Value } from './expression.ts';
import { append, enter, leadTo, leavingBy, together, withDefaults } from './flow.ts';
import type { Flow, Grow, SettingsWith } from './flow.ts';
import { markOwn } from './guard/deferred.ts';
import { anyNode, type Choosing, type Fixed, type OutputOf, type ParametersOf } from './nodes/any.ts';
import type { TypeKey, UntypedType, WithCredentials } from './nodes/any.ts';
import type { QuestionOf } from './nodes/ask.ts';
import { conditionNode, loopNode, switchNode } from './nodes/branching.ts';
import type { IfOptions, LoopOptions, SwitchOptions } from './nodes/branching.ts';
import { codeNode, validateNode, type CodeOptions, type Returning, type Validated } from './nodes/code.ts';
import type { Test } from './nodes/conditions.ts';
import { llmNode, type LLM_VERSIONS, type Reply } from './nodes/llm.ts';
import { withParser, type OrParsed } from './nodes/parsed.ts';
import { setNode, type Assignable, type SetItem, type SetOptions } from './nodes/set.ts';
import { tableNode } from './nodes/table.ts';
import type { Checked, Columns, StoredRow, Table, TableOptions, Where } from './nodes/table.ts';
import type { IfOutputs, NotAChain, SwitchOutputs } from './outputs.ts';
import type { AskingType } from './parameters/nodes.generated.ts';
import type { NodeSettings, SubNode, Versioned } from './settings.ts';
import type { Shape } from './shape.ts';
import type { Definition, End, Trail } from './step.ts';
import type { Described, Dynamic, EarlierName, Given, Narrowed, NewName, Ran } from './types.ts';
import type { Reader, Suggested, Untyped, UpstreamAt, VerdictIn, With } from './types.ts';

/** The nodes that follow an output. One function is one set of nodes, however many outputs lead to it. */
export type Branch<Item = Untyped, Up extends Ran = never> = (chain: Chain<Item, Up>) => Flow;

export type Branches<Outputs, Up extends Ran, Tested = never> = {
  readonly [Name in keyof Outputs]: NotAChain & Branch<Outputs[Name], UpstreamAt<Up, Tested, Name>>;
};

export type Settings<Up extends Ran = never> = SettingsWith<Branch<Untyped, Up>>;

type Next<Up extends Ran, Name extends string, Item> = Chain<Item, Up | Ran<Name, Item>>;

/** A branch that ends here on purpose: its items are dropped. */
export const open = (chain: Flow): Flow => leadTo(chain, undefined);

/**
 * A route through a workflow. `Gives` is the item of its last node, and `Upstream` the nodes on the way. The methods
 * take both from `this`, so that a chain fits any branch that asks for less than it has.
 */
export class Chain<Gives = Untyped, Upstream extends Ran = never> implements Flow {
  declare readonly types?: { gives: Gives; reads: (node: Upstream) => void };
  readonly trail: Trail;
  readonly ends: readonly End[];

  constructor({ trail, ends }: Flow) {
    this.trail = trail;
    this.ends = ends;
  }

  /** Edit Fields. */
  set<
    Item,
    Up extends Ran,
    Name extends string,
    Fields extends { [Key in keyof Fields]: Assignable },
    Others extends boolean = false,
  >(
    this: Chain<Item, Up>,
    name: NewName<Name, Up>,
    fields: Given<Item, Up, Fields>,
    settings: Settings<Up> & SetOptions<Others> = {},
  ): Next<Up, Name, Others extends true ? With<Item, SetItem<Fields>> : SetItem<Fields>> {
    return add(this, name, setNode(fields, settings), settings);
  }

  /** Basic LLM Chain. */
  llm<
    Item,
    Up extends Ran,
    Name extends string,
    Handling extends OnError = 'stopWorkflow',
    Parsing extends NodeSettings['outputParser'] = undefined,
  >(
    this: Chain<Item, Up>,
    name: NewName<Name, Up>,
    settings: Omit<Settings, 'onError'> &
      Versioned<typeof LLM_VERSIONS> & {
        readonly model: SubNode<'model'>;
        readonly prompt: Given<Item, Up, Value<string>>;
        /** A system message. */
        readonly system?: Given<Item, Up, Value<string>>;
        readonly outputParser?: Parsing;
        readonly onError?: Handling | Branch<Untyped, Up>;
      },
  ): Next<Up, Name, OrParsed<Parsing, Reply<Handling>>> {
    return add(this, name, withParser(llmNode(settings), settings), settings);
  }

  /** A Code node that checks the text in `raw` against a contract, and adds `valid`, `reason` and `record`. */
  validate<Item, Up extends Ran, Name extends string, Parsed>(
    this: Chain<Item, Up>,
    name: NewName<Name, Up>,
    contract: Contract<Parsed>,
    settings: Settings<Up> = {},
  ): Next<Up, Name, Validated<Item, Parsed, Name>> {
    return add(this, name, validateNode(contract), settings);
  }

  code<Item, Up extends Ran, Name extends string, const Returns extends Shape = 'unknown'>(
    this: Chain<Item, Up>,
    name: NewName<Name, Up>,
    javaScript: string,
    settings: Settings<Up> & CodeOptions<Returns> = {},
  ): Next<Up, Name, Described<Returns>> {
    return add(this, name, codeNode(javaScript, settings), settings);
  }

  /** Give both branches here, or neither and go on with `on('true')` and `on('false')`. */
  if<Item, Up extends Ran, Name extends string, Tested extends Test>(
    this: Chain<Item, Up>,
    name: NewName<Name, Up>,
    test: Given<Item, Up, Tested>,
    settings: Settings<Up> &
      IfOptions &
      (
        | Branches<
            IfOutputs<Item, NoInfer<Tested>>,
            Up | Ran<NoInfer<Name>, Item>,
            VerdictIn<Item, NoInfer<Tested>>
          >
        | { true?: undefined; false?: undefined }
      ) = {},
  ): Fork<IfOutputs<Item, Tested>, Up | Ran<Name, Item>, VerdictIn<Item, Tested>> {
    const fork = new Fork<Untyped, Untyped>(add(this, name, conditionNode('if', test, settings), settings));
    const branches = { true: settings.true, false: settings.false };
    return branches.true || branches.false ? new Fork(fork.to(branches as Untyped)) : fork;
  }

  /** Keeps the items that pass. */
  filter<Item, Up extends Ran, Name extends string, Tested extends Test>(
    this: Chain<Item, Up>,
    name: NewName<Name, Up>,
    test: Given<Item, Up, Tested>,
    settings: Settings<Up> & IfOptions = {},
  ): Next<UpstreamAt<Up, VerdictIn<Item, Tested>, 'true'>, Name, Narrowed<Item, Tested, true>> {
    return add(this, name, conditionNode('filter', test, settings), settings);
  }

  /** One output for each case. An item takes the first whose test it passes. */
  switch<
    Item,
    Up extends Ran,
    Name extends string,
    Case extends string | number,
    Fallback extends boolean = false,
  >(
    this: Chain<Item, Up>,
    name: NewName<Name, Up>,
    cases: Record<Case, Given<Item, Up, Test>>,
    settings: Settings<Up> & SwitchOptions<Fallback> = {},
  ): Fork<SwitchOutputs<Item, Case, Fallback>, Up | Ran<Name, Item>> {
    return new Fork(add(this, name, switchNode(cases, settings), settings));
  }

  /** Loop Over Items. The ends of `body` lead back to it, and the chain goes on from its `done` output. */
  loop<Item, Up extends Ran, Name extends string>(
    this: Chain<Item, Up>,
    name: NewName<Name, Up>,
    body: (batch: Next<Up, NoInfer<Name>, Item>) => Flow,
    settings: Settings<Up> & LoopOptions = {},
  ): Chain<Untyped, Up | Ran<Name, Item>> {
    const loop = add(this, name, loopNode(settings), settings);
    const closed = leadTo(body(loop.on('loop')), name as string);
    return new Chain(leavingBy(together([loop, closed]), 'done'));
  }

  /**
   * Asks a person about each item in turn, through an app that can send and wait. `yes` and `no` get the item as it
   * was, and the chain goes on when every item has had its turn.
   */
  askFirst<Item, Up extends Ran, Name extends string, Type extends AskingType>(
    this: Chain<Item, Up>,
    name: NewName<Name, Up>,
    type: Type,
    parameters: Fixed<QuestionOf<Type, Dynamic<Item, Up>>>,
    settings: WithCredentials<NodeSettings, Type> & Asking<Branch<Item, Up>>,
  ): Chain<Untyped, Up> {
    const [each, round] = askingLoop(name as string, type, parameters as object, settings as Untyped, inLoop);
    return (this as Chain<Untyped, Untyped>).loop(each, round, { batchSize: 1 });
  }

  /** Adds a row to a Data Table. `(item) => item` maps each column from the field of its name. */
  insert<Item, Up extends Ran, Name extends string, Own extends Columns, Row>(
    this: Chain<Item, Up>,
    name: NewName<Name, Up>,
    table: Table<Own>,
    row: Reader<Item, Up, Checked<Own, Row>>,
    settings: NodeSettings & TableOptions = {},
  ): Next<Up, Name, StoredRow<Own>> {
    return add(this, name, tableNode(table, { operation: 'insert', row }, settings), settings);
  }

  /** Replaces the rows that match, or adds one if none does. */
  upsert<Item, Up extends Ran, Name extends string, Own extends Columns, Row>(
    this: Chain<Item, Up>,
    name: NewName<Name, Up>,
    table: Table<Own>,
    change: { where: Given<Item, Up, Where<NoInfer<Own>>>; row: Reader<Item, Up, Checked<Own, Row>> },
    settings: NodeSettings & TableOptions = {},
  ): Next<Up, Name, StoredRow<Own>> {
    return add(this, name, tableNode(table, { operation: 'upsert', ...change }, settings), settings);
  }

  /** Changes some columns of the rows that match. */
  update<Item, Up extends Ran, Name extends string, Own extends Columns, Row>(
    this: Chain<Item, Up>,
    name: NewName<Name, Up>,
    table: Table<Own>,
    change: { where: Given<Item, Up, Where<NoInfer<Own>>>; row: Reader<Item, Up, Checked<Own, Row, never>> },
    settings: NodeSettings & TableOptions = {},
  ): Next<Up, Name, StoredRow<Own>> {
    return add(this, name, tableNode(table, { operation: 'update', ...change }, settings), settings);
  }

  /** `get` and `deleteRows` give the rows that match. `rowExists` and `rowNotExists` let the item through or drop it. */
  rows<
    Item,
    Up extends Ran,
    Name extends string,
    Own extends Columns,
    Operation extends 'get' | 'deleteRows' | 'rowExists' | 'rowNotExists',
  >(
    this: Chain<Item, Up>,
    name: NewName<Name, Up>,
    table: Table<Own>,
    query: { operation: Operation; where: Given<Item, Up, Where<NoInfer<Own>>> },
    settings: NodeSettings & TableOptions = {},
  ): Next<Up, Name, Operation extends 'get' | 'deleteRows' ? StoredRow<Own> : Item> {
    return add(this, name, tableNode(table, query, settings), settings);
  }

  /** Any node, by type and version: `node('Send', 'gmail@2.1', { sendTo: (item) => item.email })`. */
  node<
    Item,
    Up extends Ran,
    Name extends string,
    Type extends TypeKey | UntypedType,
    const Returns extends Shape = Shape,
    Parsing extends NodeSettings['outputParser'] = undefined,
    const Resource extends string = '',
    const Operation extends string = '',
    Form = undefined,
  >(
    this: Chain<Item, Up>,
    name: NewName<Name, Up>,
    type: Type,
    parameters?: Choosing<ParametersOf<Type, Dynamic<Item, Up>>, Resource, Operation, Form>,
    settings: WithCredentials<Settings<Up>, Type> &
      Returning<Returns> & { readonly outputParser?: Parsing } = {},
  ): Next<Up, Name, OrParsed<Parsing, OutputOf<Type, `${Resource} ${Operation}`, Form, Returns>>> {
    const definition = withParser(anyNode(type, parameters as object, settings.returns), settings);
    return add(this, name, definition, settings as Settings<Up>);
  }

  /** Goes on from another output of the last node, by its number from 0 or its name on the canvas. */
  on<Item, Up extends Ran>(this: Chain<Item, Up>, output: number | string): Chain<Untyped, Up> {
    return new Chain(leavingBy(this, output));
  }

  /** Enters the next node by another of its inputs, counted from 0. */
  intoInput<Item, Up extends Ran>(this: Chain<Item, Up>, input: number): Chain<Item, Up> {
    return new Chain({ trail: this.trail, ends: this.ends.map((end) => ({ ...end, input })) });
  }

  /** Sends every item to each of the branches. */
  to<Item, Up extends Ran>(this: Chain<Item, Up>, ...branches: readonly Branch<Item, Up>[]): Flow {
    return together(branches.map((branch) => follow(this, branch)));
  }

  /** A loop that is meant. Lint still rejects one that can call a model without limit. */
  backTo<Item, Up extends Ran, Name extends Suggested<Up>>(
    this: Chain<Item, Up>,
    name: EarlierName<Name, Up>,
  ): Flow {
    return leadTo(this, name as string);
  }
}

/** A node with named outputs, each of which must lead somewhere. `Tested` names the `validate` node whose verdict it tests. */
export class Fork<Outputs, Up extends Ran, Tested = never> implements Flow {
  readonly trail: Trail;
  readonly ends: readonly End[];

  constructor({ trail, ends }: Flow) {
    this.trail = trail;
    this.ends = ends;
  }

  on<Output extends keyof Outputs | 'error'>(
    output: Output,
  ): Chain<Output extends keyof Outputs ? Outputs[Output] : Untyped, UpstreamAt<Up, Tested, Output>> {
    return new Chain(leavingBy(this, String(output)));
  }

  to(branches: Branches<Outputs, Up, Tested>): Flow {
    const given = Object.entries<unknown>(branches).filter(([, branch]) => branch !== undefined);
    return together([
      { trail: this.trail, ends: [] },
      ...given.map(([output, branch]) => follow(leavingBy(this, output), branch)),
    ]);
  }

  /** Drops the items of these outputs on purpose. */
  leaveOpen<Left extends keyof Outputs>(...outputs: readonly Left[]): Fork<Omit<Outputs, Left>, Up, Tested> {
    return new Fork(together([this, ...outputs.map((output) => open(leavingBy(this, String(output))))]));
  }
}

markOwn(Chain.prototype, Fork.prototype);

function follow(from: Flow, branch: unknown): Flow {
  if (typeof branch === 'function')
    return enter(from, branch, (start) => (branch as Branch)(new Chain(start)));
  throw new UserError(
    `node "${from.ends[0]?.from}": a branch is a function that adds new nodes. To go back to an earlier node on purpose, use backTo()`,
  );
}

/** A branch inside a loop, whose last node gives an item even if it has none, so that the loop goes on. */
function inLoop(branch: (chain: never) => Flow): Grow {
  return (start) => {
    const flow = branch(new Chain(start) as never);
    return flow instanceof Chain ? withDefaults(flow, { alwaysOutputData: true }) : flow;
  };
}

/** Adds a node to a flow, with the branch that its failed items take. */
export function add(
  flow: Flow,
  name: unknown,
  definition: Definition,
  given: Settings<Untyped> = {},
): Chain<Untyped, Untyped> {
  if (typeof name !== 'string' || !name) throw new UserError(`a node of type ${definition.type} has no name`);
  const onError = typeof given.onError === 'function' ? 'continueErrorOutput' : given.onError;
  const added = append(flow, { name, definition, settings: { ...given, onError } });
  if (typeof given.onError !== 'function') return new Chain(added);
  return new Chain({ trail: follow(leavingBy(added, 'error'), given.onError).trail, ends: added.ends });
}
