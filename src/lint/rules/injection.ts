import { isOneExpression, taintsIn } from '../../analysis/flow/settings.ts';
import { evaluationsOf, type Visit } from '../../analysis/flow/visit.ts';
import { routeOf, taintFlows, type Sink, type TaintFlow } from '../../analysis/taint.ts';
import type { WorkflowNode } from '../../export/workflow.ts';
import { credentialsOf } from '../../nodes/credentials.ts';
import { describe } from '../../nodes/describe.ts';
import { isInUse, locationOf } from '../../nodes/sites.ts';
import { useOf } from '../../nodes/uses.ts';
import { isInHost, isText, isUntrusted, type Source, type Taint } from '../../script/values/taint.ts';
import type { Rule, Severity } from '../rule.ts';

const finding = (query: string, options = {}) => ({
  nodes: {
    Start: { type: 'webhook', parameters: { authentication: 'headerAuth' } },
    Find: { type: 'postgres', parameters: { operation: 'executeQuery', query, options } },
  },
  routes: ['Start > Find'],
});

export default {
  id: 'injection',
  summary:
    "An outsider's or a model's text becomes part of SQL, a shell command, code, JSON text or a request's host.",
  reason: `Text that is pasted into a program is run with it. One quote in a name breaks a query, and a sentence written for
the purpose reads or deletes whatever the credential can. A model repeats what it was shown, so its reply is no safer.

An outsider's text is what a webhook, a form, a chat, a bot, a mailbox or a feed brings. The rule follows each field
through the nodes and code in between. These are harmless:

- a number
- a field that a branch has matched to a fixed value, a list, or a pattern from \`^\` to \`$\` that lets no quote through
- text that is stripped to letters and digits or encoded as base64, anywhere but in a host
- a link from a feed or a mail, in a request without a credential

It is an error for SQL, a shell command and code, and a warning for JSON text and a host. It is also only a warning if
the text was escaped by hand, passed a node that flowlatch cannot follow, or comes from a chat that is not public or
from an app such as GitHub, where strangers write only some of the fields.`,
  severity: { strict: 'error', team: 'error' },
  examples: {
    bad: finding("=SELECT * FROM orders WHERE ref = '{{ $json.body.ref }}'"),
    good: finding('SELECT * FROM orders WHERE ref = $1', { queryReplacement: '={{ [$json.body.ref] }}' }),
  },
  *check(workflow) {
    const flows = taintFlows<InjectionSink>(workflow, {
      sources: ['outsider', 'sender', 'reply'],
      sinks: sinksIn,
      sanitisers: [
        (taint) => !isText(taint),
        (taint, { use }) => taint.escape === 'word' && use !== 'address',
        (taint, { use }, visit) => USES[use].isHarmless?.(taint, visit) ?? false,
      ],
    });
    for (const [node, all] of flows) {
      const worst = all.find((one) => !doubtAbout(one) && USES[one.sink.use].severity === 'error') ?? all[0];
      const { taint, sink, flow } = worst;
      const { severity, becomes, so, fix } =
        sink.isWhole && sink.use === 'sql' ? WHOLE_QUERY : USES[sink.use];
      const doubt = doubtAbout(worst);
      yield {
        node,
        path: sink.path,
        span: sink.span,
        severity: doubt ? 'warning' : severity,
        route: routeOf(taint, node, flow),
        message: `${sourceText(taint)} becomes ${becomes} in "${node.name}", so ${so}${doubt ? `, unless ${doubt}` : ''}`,
        fix,
      };
    }
  },
} satisfies Rule;

/** A place where a value is pasted into a program. */
interface InjectionSink extends Sink {
  readonly use: keyof typeof USES;
  /** The value is the whole program. */
  readonly isWhole?: boolean;
  /** It is in code that cannot be followed, so the value may be any that the code can read. */
  readonly isUnfollowed?: boolean;
}

interface Wording {
  readonly severity: Severity;
  readonly becomes: string;
  readonly so: string;
  readonly fix: string;
  readonly isHarmless?: (taint: Taint, visit: Visit) => boolean;
}

const WHOLE_QUERY: Wording = {
  severity: 'error',
  becomes: 'SQL',
  so: 'it can read, change or delete whatever the database user can',
  fix: 'write the query yourself, with $1 for each value, and give the values under Options, Query Parameters; or, if any query is meant to run, use a database user that can only read, and ignore the finding in the config',
};

const USES: Record<'sql' | 'shell' | 'code' | 'json' | 'address', Wording> = {
  sql: {
    severity: 'error',
    becomes: 'part of the SQL',
    so: 'a quote in it breaks the query, and it can run SQL of its own',
    fix: 'put $1 in the query in place of the {{ }} and its quotes, and give the value under Options, Query Parameters, as {{ [ value ] }}; where the node has no such option, use one of its other operations',
  },
  shell: {
    severity: 'error',
    becomes: 'part of a shell command',
    so: 'it can run any command on that machine',
    fix: 'before this node, let through only harmless values, with an If that tests the field with "matches regex" and ^[\\w.-]+$',
  },
  code: {
    severity: 'error',
    becomes: 'code',
    so: 'it can do whatever code can',
    fix: 'read the text as data, with JSON.parse if need be, and never run it',
  },
  json: {
    severity: 'warning',
    becomes: 'part of JSON text',
    so: 'a quote or a line break in it stops the run, or adds fields of its own',
    fix: 'delete the quotes round the {{ }}, and write {{ JSON.stringify(value) }} with the whole text as its value',
    isHarmless: ({ escape }) => escape !== 'none' && escape !== 'inside',
  },
  address: {
    severity: 'warning',
    becomes: 'the host of a request',
    so: 'it can send the request to any machine that n8n can reach',
    fix: 'type the host in, and let the text fill only the path or a query parameter; or, if any address is meant, ignore the finding in the config',
    isHarmless: ({ escape, source }, { node }) =>
      escape === 'inside' || escape === 'url' || isLinkToFollow(source, node),
  },
};

/** A feed or a mail is there to have its links followed, as long as the request carries no credential. */
function isLinkToFollow({ origin, node }: Source, request: WorkflowNode): boolean {
  return origin !== 'reply' && !describe(node).trigger?.openUnless && credentialsOf(request).length === 0;
}

/** What could make a flow harmless after all. Completes "unless". */
function doubtAbout({
  taint: { escape, source },
  sink,
  visit,
}: TaintFlow<InjectionSink>): string | undefined {
  const { unfollowed } = visit.arrival;
  if (unfollowed) return `"${unfollowed.name}" makes it safe`;
  if (sink.isUnfollowed) return 'the code runs only text of its own';
  if (escape === 'replaced' || escape === 'url') return 'its escaping is complete';
  const { trigger } = describe(source.node);
  if (trigger?.isOwnersAlone) return 'only you ever use that chat';
  return trigger?.isPartlyStrangers && 'only the app writes that field';
}

function sourceText({ source: { node, origin, path } }: Taint): string {
  if (origin === 'reply') return `the reply of "${node.name}"`;
  if (origin === 'sender') return `the sender's name from "${node.name}"`;
  return `${path.length > 0 ? path.join('.') : 'text'} from "${node.name}"`;
}

function* sinksIn(visit: Visit): Iterable<InjectionSink> {
  const { node, settings } = visit;
  for (const { braced, value, parts } of settings) {
    const use = value.allTaints.some(({ source }) => isUntrusted(source) || source.origin === 'sender')
      ? useOf(node, braced.keys)
      : undefined;
    if (!use || !Object.hasOwn(USES, use) || !isInUse(parts[0]!.site)) continue;
    const isWhole = isOneExpression(braced.value.replace(/^(?!=)/, '='));
    for (const { site, trace } of parts) {
      const before = braced.value.slice(0, site.start - 2).replace(/^=/, '');
      if ((use === 'json' && !isInQuotes(before)) || (use === 'address' && !isInHost(before))) continue;
      const location = locationOf(site, { start: 0, end: site.script.text.length - site.script.lead });
      yield { ...location, use: use as InjectionSink['use'], isWhole, taints: trace.result.allTaints };
    }
  }
  for (const { site, trace } of evaluationsOf(visit)) {
    for (const { kind, span, given } of trace.reaches) {
      const use = kind === 'expression' ? 'code' : kind;
      if (use === 'shell' || use === 'code')
        yield {
          ...locationOf(site, span),
          use,
          taints: taintsIn(given),
          isUnfollowed: site.script.language === 'python',
        };
    }
  }
}

/** Whether some JSON text ends inside a string. */
function isInQuotes(json: string): boolean {
  return json.replace(/\{\{.*?\}\}|\\./gs, '').split('"').length % 2 === 0;
}
