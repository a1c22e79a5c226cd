import { groupBy } from '../../common/group-by.ts';
import type { WorkflowNode } from '../../export/workflow.ts';
import { descriptionsOf, knownType, type KnownType } from '../../nodes/catalog/catalog.ts';
import { unknownType } from '../../nodes/catalog/unknown-type.ts';
import { isRestrictedType } from '../../nodes/restrictions.ts';
import { quoted } from '../quoted.ts';
import type { Problem, Rule } from '../rule.ts';

const using = (type: string) => ({
  nodes: { Start: 'manualTrigger', Next: { type } },
  routes: ['Start > Next'],
});

export default {
  id: 'unknown-node',
  summary: 'A node type or version that n8n does not have.',
  reason: `n8n imports such a node as a question mark without its connections, and starts no run, even if the node is a spare one.

It is an error where no n8n can have it: the package is missing or misspelt, the node is in n8n's other package, the name
differs from a real one only in case or a plural, or the version lies between real ones. It is a warning where an n8n
that is newer than flowlatch's catalog might. \`nodeDescriptions\` in the config teaches flowlatch your instance's types.

A community node is no finding, and [\`disabled-in-n8n\`](disabled-in-n8n.md) reports the types that n8n has removed.`,
  severity: { strict: 'error', team: 'error' },
  examples: { bad: using('nodes-base.noOp'), good: using('noOp') },
  *check({ steps }) {
    const suspects = steps.filter((node) => knownType(node)?.version !== node.version);
    const kindOf = (node: WorkflowNode): string =>
      knownType(node) ? `${node.type}@${node.version}` : node.type;
    for (const alike of groupBy(suspects, kindOf).values()) {
      const first = alike[0]!;
      const known = knownType(first);
      const problem = known ? wrongVersion(first, known) : wrongType(first);
      if (!problem) continue;
      const others = alike.slice(1).map(({ name }) => name);
      yield others.length > 0
        ? { ...problem, message: `${problem.message}; the same goes for ${quoted(others)}` }
        : problem;
    }
  },
} satisfies Rule;

const IF_NEWER = 'if your n8n has it, give its node types to "nodeDescriptions" in the config';

function wrongType(node: WorkflowNode): Problem | undefined {
  const unknown = isRestrictedType(node.type) ? undefined : unknownType(node.type);
  if (!unknown) return undefined;
  const { isPossible, likely } = unknown;
  const remedy = likely
    ? `write "${likely}", if that is the node that is meant`
    : 'add the node that is meant in the editor, and delete this one';
  return {
    node,
    path: [...node.path, 'type'],
    message: `"${node.name}" has ${node.type ? `the type "${node.type}", which n8n does not have` : 'no type'}${isPossible ? ' as far as flowlatch knows' : ''}, so no run starts`,
    fix: isPossible ? `${remedy}; ${IF_NEWER}` : remedy,
    severity: isPossible ? 'warning' : undefined,
  };
}

function wrongVersion(node: WorkflowNode, { type, version, description }: KnownType): Problem | undefined {
  if (node.json.typeVersion === undefined) return undefined;
  const versions = descriptionsOf(type).flatMap((one) => one.versions);
  // n8n goes on adding to a line of versions only while it is the newest.
  const isNewer = node.version > Math.max(...versions);
  return {
    node,
    path: [...node.path, 'typeVersion'],
    message: `"${node.name}" is version ${node.version} of ${description.label}, which ${isNewer ? 'is newer than any that flowlatch knows: an n8n without it' : 'does not exist, so n8n'} cannot open the node`,
    fix: `write ${version}, and check the node's settings in the editor${isNewer ? `; ${IF_NEWER}` : ''}`,
    severity: isNewer ? 'warning' : undefined,
  };
}
