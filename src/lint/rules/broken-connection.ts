import { fact } from '../../common/fact.ts';
import { groupBy } from '../../common/group-by.ts';
import { valueAt, type JsonObject } from '../../common/json.ts';
import { isUnconnected } from '../../export/graph.ts';
import {
  onError,
  type Connection,
  type LooseConnection,
  type Workflow,
  type WorkflowNode,
} from '../../export/workflow.ts';
import { isInCatalog } from '../../nodes/catalog/catalog.ts';
import type { Port } from '../../nodes/catalog/description.ts';
import { parameter } from '../../nodes/catalog/parameters.ts';
import { inputsOf, isSubNode, outputsOf } from '../../nodes/ports.ts';
import { SEVERITIES, type Context, type Problem, type Rule, type Severity } from '../rule.ts';
import { isSpare, sparedUnderTeam, unreachedIn } from '../spare.ts';

const nodes = {
  Start: 'manualTrigger',
  Ask: { type: 'chainLlm', parameters: { promptType: 'define', text: '=Classify: {{ $json.text }}' } },
};

export default {
  id: 'broken-connection',
  summary:
    'A connection that is malformed, has a missing end or joins mismatched kinds, or a required sub-node that is absent.',
  reason: `n8n's API refuses a connection to a node that is not there. The editor silently drops it, as it does one
that joins ports which do not fit, or whose targets are not in a list. The steps beyond it then never run. A chain or an
agent whose model is missing or disabled stops the run.

The rule also finds a connection from an output that the node does not have, such as an error output that On Error
has not switched on. It does not judge the ports of a node type or version that flowlatch does not know.

Under \`team\`, a spare node and a leftover connection that changes no route are notes. A connection to a node that is
gone is a warning if every other step is still reached.`,
  severity: { strict: 'error', team: 'error' },
  examples: {
    bad: { nodes, routes: ['Start > Ask'] },
    good: { nodes: { ...nodes, Model: 'lmChatOpenAi' }, routes: ['Start > Ask', 'Model > Ask'] },
  },
  check(workflow, context) {
    if (workflow.malformedConnections.length > 0)
      return [malformed(workflow), ...missingEnds(workflow, context)];
    const problems: Problem[] = [];
    // A sub-node that is lost or wrongly wired is one mistake, and reported once.
    const explained = new Set(
      workflow.looseConnections.filter(({ kind }) => kind !== 'main').map(({ to }) => to),
    );
    for (const connection of workflow.connections) {
      const problem = misfit(connection);
      if (!problem) continue;
      problems.push(
        context.preset === 'team' && isDoubled(connection) ? { ...problem, severity: 'info' } : problem,
      );
      const { from, to, kind } = connection;
      if (kind !== 'main' || isSubNode(from)) explained.add(isSubNode(from) ? to.name : from.name);
    }
    // A node that was renamed in the JSON has lost all of its connections, which are reported.
    const mayBeRenamed = context.preset === 'team' && workflow.looseConnections.length > 0;
    for (const node of workflow.steps) {
      if (workflow.byName.get(node.name) !== node) continue;
      if (mayBeRenamed && isUnconnected(node)) continue;
      if (!explained.has(node.name)) for (const problem of missingSubNodes(node)) problems.push(problem);
    }
    return [...missingEnds(workflow, context), ...sparedUnderTeam(problems, context)];
  },
} satisfies Rule;

/** One finding for all, since a file that has one connection in the wrong form usually has them all so. */
function malformed({ malformedConnections: paths, byName }: Workflow): Problem {
  const path = paths[0]!;
  const [, from, kind] = path;
  const port = typeof kind === 'string' && kind.startsWith('ai_') ? kind : 'main';
  const others = paths.length > 1 ? `, and ${paths.length - 1} more like it` : '';
  return {
    node: byName.get(from as string),
    path,
    message: `a connection from "${from}" is not in n8n's form, so n8n drops or refuses it${others}`,
    fix: `write one list for each output, inside a list: "${from}": { "${port}": [[{ "node": "<target>", "type": "${port}", "index": 0 }]] }`,
  };
}

/** Another connection, which fits, joins the same two nodes. */
function isDoubled({ from, to, kind, output }: Connection): boolean {
  return from.outgoing.some(
    (other) => other.to === to && (other.kind !== kind || other.output === output) && !misfit(other),
  );
}

const hasCutOffSteps = fact((workflow: Workflow) =>
  [...unreachedIn(workflow)].some((node) => !isSubNode(node)),
);

/** The severity under `team`. It is an error where the connection may be what cuts steps off. */
function harmOf(workflow: Workflow, connection: LooseConnection): Severity {
  const target = workflow.byName.get(connection.to);
  if (target) return harmWithoutSource(target, connection);
  const source = workflow.byName.get(connection.from);
  return source ? harmWithoutTarget(source, connection) : 'info';
}

function harmWithoutSource(target: WorkflowNode, { kind }: LooseConnection): Severity {
  const unreached = unreachedIn(target.workflow);
  if (kind === 'main') return unreached.has(target) ? 'error' : 'info';
  const hasAnother = target.incoming.some((other) => other.kind === kind);
  if (hasAnother) return unreached.size > 0 ? 'warning' : 'info';
  const isRequired = inputsOf(target).ports.some((port) => port.kind === kind && port.required);
  return isRequired ? 'error' : 'warning';
}

function harmWithoutTarget(source: WorkflowNode, { kind, output }: LooseConnection): Severity {
  if (kind === 'main' && hasCutOffSteps(source.workflow)) return 'error';
  const hasAnother = source.outgoing.some((other) => other.kind === kind && other.output === output);
  const neverRuns = isSpare(source) && unreachedIn(source.workflow).has(source);
  return hasAnother || neverRuns ? 'info' : 'warning';
}

function missingEnds(workflow: Workflow, { preset }: Context): Problem[] {
  const { looseConnections, byName } = workflow;
  const rank = (connection: LooseConnection): number => SEVERITIES.indexOf(harmOf(workflow, connection));
  const lostName = ({ from, to }: LooseConnection): string => (byName.has(from) ? to : from);
  const reported =
    preset === 'team'
      ? [...groupBy(looseConnections, lostName).values()].map((alike) =>
          alike.reduce((worst, one) => (rank(one) < rank(worst) ? one : worst)),
        )
      : looseConnections;
  return reported.map((connection) => {
    const { from, to, path } = connection;
    const source = byName.get(from);
    return {
      node: source ?? byName.get(to),
      path: source ? [...path, 'node'] : path.slice(0, 2),
      message: `"${from}" is connected to "${to}", but no node is named "${lostName(connection)}"`,
      fix: 'if that node was renamed, connect it again under its new name; otherwise delete this connection',
      severity: preset === 'team' ? harmOf(workflow, connection) : undefined,
    };
  });
}

function misfit(connection: Connection): Problem | undefined {
  const { from, to, path } = connection;
  const cause = outputFault(connection) ?? inputFault(connection);
  if (!cause) return undefined;
  return {
    node: from,
    path: [...path, 'node'],
    message: `the connection from "${from.name}" to "${to.name}" carries nothing: ${cause}`,
    fix: remedyFor(connection),
  };
}

function remedyFor({ from, to, kind, output }: Connection): string {
  if (kind === 'ai_outputParser' && parameter(to, 'hasOutputParser') === false)
    return `turn on Require Specific Output Format in "${to.name}"`;
  const wouldBeErrorOutput =
    kind === 'main' && output === outputsOf(from).ports.length && onError(from) !== 'continueErrorOutput';
  return wouldBeErrorOutput
    ? `if it is meant for failures, set On Error of "${from.name}" to Continue (using error output); otherwise connect it to an output that exists`
    : 'delete it, and draw it again in the editor, which joins only ports that fit';
}

function outputFault({ from, kind, output }: Connection): string | undefined {
  const { ports, open } = outputsOf(from);
  if (open || !isInCatalog(from)) return undefined;
  const count = countOf(ports, kind);
  if (count === 0) return `"${from.name}" has no output for ${kindText(kind)}`;
  return output < count
    ? undefined
    : `it leaves by output ${output + 1}, and "${from.name}" has only ${count}`;
}

function inputFault({ to, kind, input, path }: Connection): string | undefined {
  const entered = (valueAt(to.workflow.json, path) as JsonObject).type ?? kind;
  if (entered !== kind) return `it leaves as ${kindText(kind)}, and enters as something else`;
  const { ports, open } = inputsOf(to);
  if (open || !isInCatalog(to)) return undefined;
  const count = countOf(ports, kind);
  if (count === 0) return `"${to.name}" has no input for ${kindText(kind)}`;
  return input < count || kind !== 'main'
    ? undefined
    : `it enters by input ${input + 1}, and "${to.name}" has only ${count}`;
}

function countOf(ports: readonly Port[], kind: string): number {
  return ports.filter((port) => port.kind === kind).length;
}

function isRequiredSubNode({ required, kind }: Port): boolean {
  return !!required && kind !== 'main';
}

function missingSubNodes(node: WorkflowNode): Problem[] {
  const required = inputsOf(node).ports.filter(isRequiredSubNode);
  if (required.length === 0 || node.disabled || !isInCatalog(node)) return [];
  if (isSubNode(node) && node.outgoing.length === 0) return [];

  return [...groupBy(required, ({ kind }) => kind)].flatMap(([kind, ports]) => {
    const attached = node.incoming.filter((connection) => connection.kind === kind).map(({ from }) => from);
    const absent = ports[attached.filter(({ disabled }) => !disabled).length];
    if (!absent) return [];
    const label = absent.label ?? kindText(kind);
    const disabled = attached.find((sub) => sub.disabled);
    return {
      node,
      path: [...node.path, 'name'],
      message: `"${node.name}" has no ${disabled ? 'enabled ' : ''}${label} connected, so it stops the run`,
      fix: disabled ? `activate "${disabled.name}"` : `click the + at ${label} under the node, and add one`,
    };
  });
}

/** `ai_languageModel` becomes "a language model". */
function kindText(kind: string): string {
  if (kind === 'main') return 'items';
  const words = kind.replace(/^ai_/, '').replace(/[A-Z]/g, ' $&').toLowerCase();
  return `${/^[aeiou]/.test(words) ? 'an' : 'a'} ${words}`;
}
