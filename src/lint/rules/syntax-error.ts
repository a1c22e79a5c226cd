import { flowOf } from '../../analysis/flow/flow.ts';
import type { Visit } from '../../analysis/flow/visit.ts';
import { parameterPath, type Workflow, type WorkflowNode } from '../../export/workflow.ts';
import { declarationAt } from '../../nodes/catalog/parameters.ts';
import { describe } from '../../nodes/describe.ts';
import { codeOf, expressionsOf, isInUse, locationOf, type Site } from '../../nodes/sites.ts';
import { placeholderAt } from '../../script/placeholders.ts';
import type { SyntaxFault } from '../../script/script.ts';
import { listMethodIn, syntaxErrorOf } from '../../script/soundness.ts';
import { settingField } from '../example-nodes.ts';
import type { Problem, Rule } from '../rule.ts';
import { sparedUnderTeam } from '../spare.ts';

const row = (value: string) => ({ nodes: { Row: settingField('id', value) } });

export default {
  id: 'syntax-error',
  summary: 'An expression or a Code node that does not parse, or that n8n refuses to run.',
  reason: `n8n saves a script that it cannot parse, and stops the run when an item gets there.

An expression ends at the first \`}}\`, even one inside a string or a nested object, and it has to be a value, not
a statement. It may not read one of the names that n8n forbids, such as \`caller\` or \`arguments\`.

Code is the body of an async function, so it may use \`await\`. Code that runs once has to return something, and code
that runs for each item may not use \`$input.all()\` or \`$input.first()\`. In Python the rule finds
only a bracket or a string that is left open, and a block without its colon. Disabled nodes, and settings that the
editor hides, are not checked. Under \`team\`, a spare node is a note.

A template's placeholder, such as \`{{ YOUR API KEY }}\` or \`<your id>\`, is a warning, like any setting that is left
to whoever imports it.`,
  severity: { strict: 'error', team: 'error' },
  examples: { bad: row("={{ $json.id + '-candidate }}"), good: row("={{ $json.id + '-candidate' }}") },
  check: (workflow, context) => sparedUnderTeam(problemsIn(workflow), context),
} satisfies Rule;

function* problemsIn(workflow: Workflow): Iterable<Problem> {
  for (const node of workflow.steps) {
    if (node.disabled) continue;
    yield* invalidExpressions(node);
    const visit = flowOf(workflow).get(node)!;
    const refused = forbiddenRead(visit) ?? unfitForMode(visit);
    if (refused) yield refused;
    for (const site of codeOf(node)) {
      const error = syntaxErrorOf(site.script);
      if (error && !isTemplate(site)) yield unfilled(site, error) ?? inCode(site, error);
    }
  }
}

/** The first of each field, since one stray brace or quote can spoil every expression after it. */
function* invalidExpressions(node: WorkflowNode): Iterable<Problem> {
  let reported: Site['keys'] | undefined;
  let blanked: Site['keys'] | undefined;
  for (const site of expressionsOf(node)) {
    if (site.keys === reported) continue;
    const error = syntaxErrorOf(site.script);
    if (!error || !isInUse(site)) continue;
    // A placeholder spoils no other expression, and must not hide an error in one.
    const blank = unfilled(site, error);
    if (blank && site.keys === blanked) continue;
    if (blank) blanked = site.keys;
    else reported = site.keys;
    yield blank ?? inExpression(site, error);
  }
}

function unfilled(site: Site, error: SyntaxFault): Problem | undefined {
  const span = placeholderAt(site.script, error);
  if (!span) return undefined;
  const isExpression = site.script.language === 'expression';
  return {
    node: site.node,
    ...locationOf(site, span),
    severity: 'warning',
    message: `"${site.node.name}" has a placeholder, and stops the run until that is filled in`,
    fix: `open the node and type your own value in place of it and its brackets${isExpression ? `; ${IF_TEXT}` : ', in quotes if it is text'}`,
  };
}

function forbiddenRead({ node, settings }: Visit): Problem | undefined {
  for (const { site, trace } of settings.flatMap(({ parts }) => parts)) {
    const [read] = trace.forbidden;
    if (!read || !isInUse(site)) continue;
    return {
      node,
      ...locationOf(site, read),
      message: `an expression in "${node.name}" reads "${read.name}", a name that n8n forbids, so it stops the run`,
      fix: `give the field another name before this node, in a Code node, which may read "${read.name}"`,
    };
  }
  return undefined;
}

/** Code that is missing, or that parses but breaks a rule of the Code node's mode. */
function unfitForMode({ node, code: [code] }: Visit): Problem | undefined {
  const { runsCode } = describe(node);
  if (!runsCode) return undefined;
  if (!code) {
    return {
      node,
      path: parameterPath(node),
      message: `"${node.name}" has no code, so it stops the run`,
      fix: 'write its code, or delete the node',
    };
  }
  const { site, trace } = code;
  if (site.script.language !== 'javascript' || syntaxErrorOf(site.script)) return undefined;
  const refused = runsCode === 'for each' && listMethodIn(site.script);
  if (refused) {
    return {
      node,
      ...locationOf(site, refused),
      message: `the code of "${node.name}" stops the run: ${refused.message}`,
      fix: 'read the item with $json, or set Mode to Run Once for All Items',
    };
  }
  if (runsCode !== 'once' || !trace.returnsNothing) return undefined;
  return {
    node,
    path: parameterPath(node, ...site.keys),
    message: `the code of "${node.name}" returns nothing, so it stops the run`,
    fix: 'end it with a return of the items, such as return $input.all(), or with return [] for none',
  };
}

function inExpression(site: Site, error: SyntaxFault): Problem {
  const { node, script } = site;
  return {
    node,
    ...locationOf(site, error),
    message: `an expression in "${node.name}" is not valid JavaScript, so it stops the run: ${error.message}`,
    fix: fixForExpression(script.text, error),
  };
}

const IF_TEXT = 'if the braces are meant as text, write \\{{';

function fixForExpression(text: string, error: SyntaxFault): string {
  const isCutShort = text.split('{').length > text.split('}').length;
  if (isCutShort)
    return 'n8n ends an expression at the first }}: put a space between closing braces inside it, and do not nest {{ }}';
  if (/string literal/.test(error.message) && text.trim().includes('\n'))
    return `close the string on its own line, and write \\n for a line break inside it; ${IF_TEXT}`;
  if (/\.\w+ +$/.test(text.slice(0, error.start)))
    return `write a field whose name has spaces in brackets, as in $json['first name']; ${IF_TEXT}`;
  return `open the field and mend what is between {{ and }}; ${IF_TEXT}`;
}

function inCode(site: Site, error: SyntaxFault): Problem {
  const { node, script } = site;
  const isPython = script.language === 'python';
  // JavaScript is parsed inside a function. An error at that one's closing brace belongs to the end of the user's code.
  const end = isPython ? error.end : Math.min(error.end, script.text.length - 2);
  const start = Math.min(error.start, end - 1);
  const line = script.text.slice(0, start + 1).split('\n').length;
  return {
    node,
    ...locationOf(site, { start, end }),
    message: `the code of "${node.name}" is not valid ${isPython ? 'Python' : 'JavaScript'}, so it stops the run: ${error.message}`,
    fix: script.text.split('\n')[line - 1]!.includes('{{')
      ? `code does not fill in {{ }}: in line ${line}, write the value without the braces`
      : `open the node and mend line ${line}`,
  };
}

/** Sort's code can be an expression, and is then only known once its braces are filled in. */
function isTemplate({ node, keys, start, script }: Site): boolean {
  return start > 0 && script.text.includes('{{') && !declarationAt(node, keys)?.literal;
}
