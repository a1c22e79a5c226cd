import { visitOf } from '../../analysis/flow/flow.ts';
import { wrongTypeAt } from '../../analysis/wrong-types.ts';
import type { JsonPath } from '../../common/json.ts';
import { likelyMeant } from '../../common/likely.ts';
import { parameterPath, type WorkflowNode } from '../../export/workflow.ts';
import { isInCatalog } from '../../nodes/catalog/catalog.ts';
import { whyDropped, type Dropped } from '../../nodes/catalog/dropped.ts';
import { parameterIssuesOf, type ParameterIssue } from '../../nodes/catalog/issues.ts';
import { obstaclesOf, type Obstacle } from '../../nodes/catalog/obstacles.ts';
import { parameter } from '../../nodes/catalog/parameters.ts';
import { typeLabel } from '../../nodes/catalog/type-label.ts';
import { unusedCredential } from '../../nodes/credential-types.ts';
import { fixedText } from '../../nodes/decoding/field-paths.ts';
import { describe } from '../../nodes/describe.ts';
import type { Unfilled } from '../../nodes/description.ts';
import { isInUse, locationOf, scriptsOf } from '../../nodes/sites.ts';
import { wrongDateToken } from '../../script/date-formats.ts';
import { quoted } from '../quoted.ts';
import type { Problem, Rule } from '../rule.ts';
import { noteIfSpare } from '../spare.ts';

const request = (parameters: Record<string, string | boolean>) => ({
  nodes: {
    Start: 'manualTrigger',
    Post: { type: 'httpRequest', parameters: { method: 'POST', url: 'https://example.com', ...parameters } },
  },
  routes: ['Start > Post'],
});

export default {
  id: 'invalid-parameter',
  summary: 'A setting that n8n refuses, drops or misreads, or a required one that is empty.',
  reason: `n8n checks little of a file that was written outside its editor. It drops a name that it does not know, takes
an invented comparison as false, and the run succeeds. The rule checks all of a node's parameters against its
type and version, and shows the right form.

| Finds | Severity |
| --- | --- |
| An object where a list belongs, for which n8n refuses the whole workflow | error, even in a spare or disabled node |
| Another wrong shape; conditions, comparisons or choices that n8n does not have | error |
| A value under a name that this version lacks, or behind a switch that was left out, such as \`jsonBody\` without \`sendBody\` | error |
| A fixed value that does not fit its column; a Data Table node without its condition | error |
| An unknown plain option, which an older n8n may have had, or an unlisted choice in one that goes to a service | warning |
| A parser or an extractor that still has n8n's example as its schema, or a memory without a key | warning |
| An empty condition that decides a branch, a fixed e-mail recipient without an @, white space in the name of a header or round that of a query parameter, or pagination that cannot ask for a second page | warning |
| A strict condition whose value has another type, or a date format with tokens that Luxon reads otherwise, such as \`YYYY\` | warning |
| A required setting that is empty, a credential of the wrong type, or a sheet's missing list of columns. A template leaves these to whoever imports it. | warning |

In a node that no trigger leads to, all but the first are notes. A value behind a switch that is written as off is a leftover,
and no finding. The rule also leaves alone what an expression may come to, lists that n8n fetches from a service, names of models,
community nodes, and versions that are newer than flowlatch's catalog.`,
  severity: { strict: 'error', team: 'error' },
  examples: {
    bad: request({ jsonBody: '{ "id": 1 }' }),
    good: request({ sendBody: true, specifyBody: 'json', jsonBody: '{ "id": 1 }' }),
  },
  *check({ steps }) {
    for (const node of steps) {
      // n8n takes a node without a version for its own newest.
      if (!isInCatalog(node) || node.json.typeVersion === undefined) continue;
      const issues = parameterIssuesOf(node);
      const refusals = ofKind(issues, 'misshapen').filter(({ harm }) => harm === 'refused');
      if (refusals.length > 0) yield* refusals.map((issue) => misshapen(node, issue));
      else if (!node.disabled) yield* problemsWhenRun(node, issues).map(noteIfSpare);
    }
  },
} satisfies Rule;

function problemsWhenRun(node: WorkflowNode, issues: readonly ParameterIssue[]): Problem[] {
  const inSettings = issues.length > 0 ? problemsAmong(node, issues) : [];
  const problems = inSettings.length > 0 ? inSettings : obstaclesOf(node).map((one) => blocked(node, one));
  const { unfilled } = describe(node);
  if (unfilled && problems.length === 0) problems.push(leftUnfilled(node, unfilled));
  if (problems.length === 0) problems.push(...wrongType(node));
  problems.push(...wrongDateFormat(node));
  const credential = unusedCredential(node);
  return credential ? [...problems, wrongCredential(node, credential)] : problems;
}

type Issue<Kind> = Extract<ParameterIssue, { kind: Kind }>;

function ofKind<Kind extends ParameterIssue['kind']>(
  issues: readonly ParameterIssue[],
  kind: Kind,
): Issue<Kind>[] {
  return issues.filter((issue): issue is Issue<Kind> => issue.kind === kind);
}

/** Explaining a dropped name searches all of the type's settings, and the finding names only a few. */
const MOST_EXPLAINED = 200;

/** A wrong choice hides the settings that depend on it, and a wrong name leaves the right one empty. */
function problemsAmong(node: WorkflowNode, issues: readonly ParameterIssue[]): Problem[] {
  const wrongChoices = ofKind(issues, 'not-offered').filter((issue) => !stillWorks(issue));
  const deciding = wrongChoices.find(({ keys }) => keys.length === 1);
  if (deciding) return [notOffered(node, deciding)];

  const problems = [
    ...firstOfEach(wrongChoices).map((issue) => notOffered(node, issue)),
    ...firstOfEach(ofKind(issues, 'misshapen')).map((issue) => misshapen(node, issue)),
  ];
  const missing = [
    ...new Set(ofKind(issues, 'missing').map(({ declaration: { label, name } }) => label ?? name)),
  ];
  const placeOf = ({ keys }: ParameterIssue): string => String(keys.slice(0, -1));
  const explained = new Set(wrongChoices.map(placeOf));
  const dropped = ofKind(issues, 'dropped')
    .filter((issue) => !explained.has(placeOf(issue)))
    .slice(0, MOST_EXPLAINED)
    .flatMap(({ level, keys, holder }) => whyDropped(level, keys, holder) ?? []);
  if (dropped.length > 0) return [...problems, ignored(node, dropped, missing)];
  return missing.length > 0
    ? [...problems, notFilled(node, ofKind(issues, 'missing')[0]!.keys, missing)]
    : problems;
}

/** One mistake is often made in every row of a list. */
function firstOfEach<T extends { keys: JsonPath }>(issues: readonly T[]): T[] {
  return [...new Map(issues.toReversed().map((issue) => [nameOf(issue.keys), issue])).values()];
}

function nameOf(keys: JsonPath): string {
  return keys.filter((key) => typeof key === 'string').join('.');
}

/** A provider has more models than n8n lists, and the Code node still takes its old name for Python. */
function stillWorks({ declaration: { name }, value }: Issue<'not-offered'>): boolean {
  return /model/i.test(name) || (name === 'language' && value === 'python');
}

function misshapen(node: WorkflowNode, { keys, problem, fix, harm }: Issue<'misshapen'>): Problem {
  return {
    node,
    path: parameterPath(node, ...keys),
    message: `in "${node.name}", ${nameOf(keys)} ${problem}`,
    fix,
    severity: harm === 'doubtful' ? 'warning' : undefined,
  };
}

function ignored(node: WorkflowNode, all: readonly Dropped[], missing: readonly string[]): Problem {
  const first = all.find(({ instead }) => instead) ?? all.find(({ isLoss }) => isLoss) ?? all[0]!;
  const names = [...new Set(all.map((one) => nameOf(one.keys)))];
  const [them, are] = names.length > 1 ? ['them', 'are'] : ['it', 'is'];
  const cause = all.every((one) => one.needs)
    ? `${are} switched off by other settings`
    : `${are} not among the settings that ${typeLabel(node)} ${node.version} has for this operation`;
  const gap = missing.length > 0 ? `, and the node lacks ${missing.join(', ')}` : '';
  return {
    node,
    path: parameterPath(node, ...first.keys),
    message: `in "${node.name}", ${quoted(names)} ${cause}, so n8n ignores ${them}${gap}`,
    fix: `${remedyFor(first, names.length)}; delete what is only left over`,
    severity: first.isLoss || missing.length > 0 ? undefined : 'warning',
  };
}

function remedyFor({ keys, needs, instead }: Dropped, count: number): string {
  if (needs) return `add ${needs} beside "${keys.at(-1)}"`;
  if (instead) return `write ${instead} in place of "${keys.at(-1)}"`;
  return `open the node, enter ${count > 1 ? 'the values' : 'the value'} in the fields that it shows, and export again`;
}

function blocked(node: WorkflowNode, { keys, problem, fix, isMendedBySetUp }: Obstacle): Problem {
  return {
    node,
    path: parameterPath(node, ...keys),
    message: `"${node.name}" ${problem}, so n8n will not run it`,
    severity: isMendedBySetUp && 'warning',
    fix,
  };
}

function notFilled(node: WorkflowNode, keys: JsonPath, labels: readonly string[]): Problem {
  const [them, setting] = labels.length > 1 ? ['them', 'settings'] : ['it', 'setting'];
  return {
    node,
    path: parameterPath(node, ...keys),
    message: `"${node.name}" cannot run without its ${setting} ${labels.join(', ')}`,
    fix: `open the node and fill ${them} in`,
    severity: 'warning',
  };
}

function leftUnfilled(node: WorkflowNode, { keys, problem, remedy }: Unfilled): Problem {
  return {
    node,
    path: parameterPath(node, ...keys),
    message: `"${node.name}" ${problem}`,
    fix: remedy,
    severity: 'warning',
  };
}

function wrongType(node: WorkflowNode): Problem[] {
  const found = describe(node).branches && wrongTypeAt(visitOf(node));
  if (!found) return [];
  const { left, strictType } = found.condition;
  const { keys } = visitOf(node).settings.find(({ braced }) => braced.value === left)!.braced;
  return [
    {
      node,
      path: parameterPath(node, ...keys),
      message: `"${node.name}" tests a value of the type ${found.kind} with a comparison for the type ${strictType}, so it stops the run`,
      fix: `choose a comparison for the type ${found.kind}`,
      severity: 'warning',
    },
  ];
}

/** One mistake is often made in each of a node's formats. */
function wrongDateFormat(node: WorkflowNode): Problem[] {
  for (const site of scriptsOf(node)) {
    const found = wrongDateToken(site.script);
    if (!found || !isInUse(site)) continue;
    const message = `"${node.name}" formats a date with ${found.token}, for which n8n writes ${found.gives}`;
    return [
      {
        node,
        ...locationOf(site, found.span),
        message,
        fix: `write the format as ${found.meant}`,
        severity: 'warning',
      },
    ];
  }
  return [];
}

const MOST_LISTED = 12;

function notOffered(
  node: WorkflowNode,
  { declaration: { name, options = [] }, keys, value }: Issue<'not-offered'>,
): Problem {
  // A node often passes a nested option straight to its service, which may know the value.
  const mayWork = keys.length > 1 && describe(node).effect.kind !== 'none';
  const harm = mayWork
    ? 'it works only if the service knows that value'
    : 'the node fails or does something else';
  // The operations on offer are those of one resource, which the author may not have chosen.
  const resource =
    String(keys) === 'operation' && !node.parameters.resource && fixedText(parameter(node, 'resource'));
  const others = resource
    ? `; these are for the resource ${resource}, so choose another one first if need be`
    : '';
  return {
    node,
    path: parameterPath(node, ...keys),
    message: `"${node.name}" has ${name} set to ${JSON.stringify(value).slice(0, 60)}, which is not among its options, so ${harm}`,
    fix: `open the node and choose from the list${hintAt(options.map(String), value)}${others}`,
    severity: mayWork ? 'warning' : undefined,
  };
}

function hintAt(options: string[], value: unknown): string {
  if (options.length <= MOST_LISTED) return `: ${options.join(', ')}`;
  const likely = typeof value === 'string' && likelyMeant(value, options);
  return likely ? `, perhaps ${likely}` : '';
}

function wrongCredential(node: WorkflowNode, { given, needed }: { given: string; needed: string }): Problem {
  return {
    node,
    path: [...node.path, 'credentials', given],
    message: `"${node.name}" has a credential of the type ${given}, but as it is set up it reads one of the type ${needed}`,
    fix: `open the node and choose a credential, or write "${needed}" with one of that type`,
    severity: 'warning',
  };
}
