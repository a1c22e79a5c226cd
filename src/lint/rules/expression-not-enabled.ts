import { triggersOf } from '../../analysis/upstream.ts';
import { fact } from '../../common/fact.ts';
import { forEachString, valueAt, type JsonPath } from '../../common/json.ts';
import { hostsOf, reach } from '../../export/graph.ts';
import { BASE, parameterPath, type Workflow, type WorkflowNode } from '../../export/workflow.ts';
import { knownType } from '../../nodes/catalog/catalog.ts';
import type { Parameter } from '../../nodes/catalog/description.ts';
import { declarationAt } from '../../nodes/catalog/parameters.ts';
import { traceAlone } from '../../nodes/code.ts';
import { describe } from '../../nodes/describe.ts';
import { effectOf } from '../../nodes/effect.ts';
import { bracedValuesOf, scriptsOf, sitesIn, type BracedValue, type Site } from '../../nodes/sites.ts';
import { interpret } from '../../script/interpreter/interpret.ts';
import { segmentsOf } from '../../script/segments.ts';
import { syntaxErrorOf } from '../../script/soundness.ts';
import { UNKNOWN, type Value } from '../../script/values/value.ts';
import { orAccept } from '../accept.ts';
import { settingField } from '../example-nodes.ts';
import type { Problem, Rule } from '../rule.ts';
import { sparedUnderTeam } from '../spare.ts';

const row = (value: string) => ({ nodes: { Row: settingField('id', value) } });

export default {
  id: 'expression-not-enabled',
  summary: '`{{ $json.x }}` in a field that is not in expression mode, or `$json.x` without its braces.',
  reason: `n8n evaluates a field only if it is switched to Expression, which an export shows as a leading \`=\`.
Otherwise the braces are sent, stored or put to the model as they stand, and nothing fails. In expression mode it
evaluates only what is between \`{{\` and \`}}\`, so \`=$json.x\` and \`=\${$json.x}\` are plain text too.

The rule asks for one of n8n's own names, such as \`$json\` or \`$('Node')\`, so another system's placeholders are
left alone. So are notes, code, settings that the editor hides, and the fields that fill in braces themselves: SQL
queries, the HTML node's template, a form's HTML and LDAP searches.

\`--fix\` adds the \`=\` where every pair of braces in the field is a sound expression and the rest of the text
stays as it is. It leaves for a person to decide a read of \`$env\` or \`$secrets\`, and any field that can change
what is written or sent: one that can reach a table or an outside system, or is in a sub-workflow.

Under \`team\`, a node is one finding however many of its fields are affected, and a spare node is a note.`,
  severity: { strict: 'error', team: 'error' },
  examples: { bad: row('{{ $json.id }}'), good: row('={{ $json.id }}') },
  *check({ steps }, context) {
    for (const node of steps) {
      if (node.disabled) continue;
      const problems = withoutBraces(node);
      for (const braced of bracedValuesOf(node)) {
        const problem = braced.isEvaluated ? undefined : problemIn(node, braced);
        if (problem) problems.push(problem);
      }
      if (problems.length > 0)
        yield* sparedUnderTeam(context.preset === 'team' ? [asOne(problems)] : problems, context);
    }
  },
} satisfies Rule;

function asOne(problems: readonly Problem[]): Problem {
  const first = problems[0]!;
  const others = problems.length - 1;
  if (others === 0) return first;
  return {
    ...first,
    message: `${first.message}; the same goes for ${others} more of its fields`,
    repair: problems.every(({ repair }) => repair) ? problems.flatMap(({ repair }) => repair!) : undefined,
  };
}

/** The start of a read of n8n's data, such as `$json.` or `$('`. */
const READ = String.raw`\$(?:(?:json|input|node|binary|vars|env|execution|workflow|now|today)[.[]|(?:fromAI)?\(['"])`;

/** A field that starts with a read of n8n's data, or that has one in single braces. */
const UNBRACED = new RegExp(
  String.raw`^=\s*(?:${READ}|\$(?:json|now|today)\s*$)|^${READ}\S*$|^=[^]*?\{\s*${READ}`,
);

function withoutBraces(node: WorkflowNode): Problem[] {
  const problems: Problem[] = [];
  forEachString(node.parameters, (value, path) => {
    if ((value[0] !== '=' && value[0] !== '$') || value.includes('{{') || !UNBRACED.test(value)) return;
    const keys = path.slice();
    const declaration = declarationAt(node, keys);
    if (!takesExpression(declaration, keys) || EMBEDDED_DOCUMENTS.has(keys[0]) || isAboutN8n(value)) return;
    // A field may be named after the value that it holds.
    if (value[0] === '$' && keys.at(-1) === 'name') return;
    if (describe(node).code?.some((code) => code.keys[0] === keys[0])) return;
    problems.push({
      node,
      path: parameterPath(node, ...keys),
      message: `the field ${fieldLabel(node, keys, declaration)} of "${node.name}" has no {{ }} around what it reads, so that is used as plain text`,
      fix: `${value[0] === '=' ? '' : 'switch the field from Fixed to Expression, and '}put what it reads between {{ and }}, as in {{ $json.id }}`,
    });
  });
  return problems;
}

const N8N_NAME =
  /\$(?:\(\s*['"`]|(?:json|binary|input|node|items?|now|today|env|vars|secrets|execution|workflow|parameter|prevNode|runIndex|itemIndex|fromAI|fromAi|fromai|if|ifEmpty|jmespath|response|pageCount)\b)|\bDateTime\.\w+\(|\bnew Date\(|\bDate\.now\(/;

/** These parameters hold another workflow, a sample or a schema, whose braces are not for this node to fill. */
const EMBEDDED_DOCUMENTS = new Set<unknown>([
  'workflowJson',
  'workflowObject',
  'jsonSchemaExample',
  'jsonExample',
  'inputSchema',
  'jsonSchema',
]);

/** Near enough to what the editor shows: the user's own name for a row or a column, or the setting's. */
function fieldLabel(node: WorkflowNode, keys: JsonPath, declaration: Parameter | undefined): string {
  const row = keys.length > 1 ? valueAt(node.parameters, [...keys.slice(0, -1), 'name']) : undefined;
  if (typeof row === 'string' && row && keys.at(-1) !== 'name') return `"${row}"`;
  const key = String(keys.findLast((step) => typeof step === 'string'));
  if (declaration && declaration.name !== key && keys.at(-2) === 'value') return `"${key}"`;
  return (
    declaration?.label ?? key.replace(/(?<=[a-z])[A-Z]/g, ' $&').replace(/^./, (first) => first.toUpperCase())
  );
}

function problemIn(node: WorkflowNode, braced: BracedValue): Problem | undefined {
  const { keys, value } = braced;
  const segment = segmentsOf(value).find(
    ({ start, end, closed }) => closed && N8N_NAME.test(value.slice(start, end)),
  );
  if (!segment || EMBEDDED_DOCUMENTS.has(keys[0]) || isAboutN8n(value)) return undefined;
  const declaration = declarationAt(node, keys);
  const isKnown = !!knownType(node);
  if (isKnown && !takesExpression(declaration, keys)) return undefined;
  // A community node may fill in its own query or code.
  if (!isKnown && keys.some((key) => /query|sql|code|script|template/i.test(String(key)))) return undefined;

  const path = parameterPath(node, ...keys);
  return {
    node,
    path,
    span: { start: segment.start - 2, end: segment.end + 2 },
    message: `the field ${fieldLabel(node, keys, declaration)} of "${node.name}" is not in expression mode, so its {{ }} is used as plain text`,
    fix: `open the node, point at the field and switch it from Fixed to Expression; ${orAccept('expression-not-enabled', 'if the braces are meant as text')}`,
    repair: isKnown && isSafeToEnable(node, braced) ? [{ path, value: `=${value}` }] : undefined,
  };
}

function takesExpression(declaration: Parameter | undefined, keys: JsonPath): boolean {
  if (!declaration) return false;
  // The editor keeps labels and caches beside the values of these.
  if (declaration.type === 'resourceMapper') return keys.includes('value');
  if (declaration.type === 'resourceLocator')
    return keys.at(-1) === 'value' || keys.at(-1) === declaration.name;
  return !declaration.literal;
}

/** A prompt that teaches a model to write workflows shows expressions as examples. */
function isAboutN8n(value: string): boolean {
  return value.includes(BASE) || /\bn8n (?:expression|syntax)/i.test(value);
}

/** Expression mode halves backslashes, and an `=` that was typed before the braces would stay in the result. */
const CHANGED_TEXT = /\\\\|\\\{\{|(?:^|["'\s])=\s*\{\{|^\s+=/;

/** The first three would send a secret to wherever the field goes. `$parameter` is mostly a mistake for `$fromAI`. */
const NEEDS_A_DECISION = /\$(?:env|secrets|credentials|parameter)\b/;

/**
 * The nodes whose settings can change what is written or sent. Once it is evaluated, a field can store `null`, or
 * make a filter that matched nothing delete rows. A sub-workflow's caller can write whatever it returns.
 */
const nodesAffectingWrites = fact((workflow: Workflow): ReadonlySet<WorkflowNode> => {
  if (triggersOf(workflow).some((node) => describe(node).trigger?.kind === 'workflow'))
    return new Set(workflow.steps);
  const reaching = workflow.steps.filter((node) => !['none', 'model'].includes(effectOf(node).kind));
  return reach(reaching, (node) => [
    ...node.incoming.map(({ from }) => from),
    ...hostsOf(node),
    ...nodesReadBy(node),
  ]);
});

/** A node on another branch can be read by its name. A name that is computed, or is in Python, can be any. */
function nodesReadBy(node: WorkflowNode): readonly WorkflowNode[] {
  const { byName, steps } = node.workflow;
  const names = new Set<string | undefined>();
  const itemOf = (name: string | undefined): Value => {
    names.add(name);
    return UNKNOWN;
  };
  for (const { script } of scriptsOf(node))
    if (script.language === 'python') names.add(undefined);
    else interpret(script, { item: UNKNOWN, itemOf });
  return names.has(undefined) ? steps : [...names].flatMap((name) => byName.get(name!) ?? []);
}

function isSafeToEnable(node: WorkflowNode, braced: BracedValue): boolean {
  const isSound = ({ script }: Site): boolean =>
    N8N_NAME.test(script.text) &&
    !NEEDS_A_DECISION.test(script.text) &&
    !syntaxErrorOf(script) &&
    traceAlone(script).references.every(({ name }) => !name || node.workflow.byName.has(name));
  const { value } = braced;
  return (
    !nodesAffectingWrites(node.workflow).has(node) &&
    !CHANGED_TEXT.test(value) &&
    segmentsOf(value).every(({ closed }) => closed) &&
    sitesIn(node, braced).every(isSound)
  );
}
