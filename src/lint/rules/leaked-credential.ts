import { secretsAround, secretsIn, type Secret } from '../../analysis/secrets/secrets.ts';
import type { JsonPath } from '../../common/json.ts';
import type { Workflow, WorkflowNode } from '../../export/workflow.ts';
import type { Problem, Rule } from '../rule.ts';

const request = (authorization: string) => ({
  type: 'httpRequest',
  parameters: {
    url: 'https://api.example.com/items',
    sendHeaders: true,
    headerParameters: { parameters: [{ name: 'Authorization', value: authorization }] },
  },
});

export default {
  id: 'leaked-credential',
  summary: 'A secret anywhere in the file.',
  reason: `An export is passed around, committed and uploaded, and whoever has it can use a key that is typed
into it. n8n's credential store keeps secrets out of exports.

The rule looks everywhere: parameters, code, prompts, notes, pinned data, static data and the keys of objects. It finds:

- any value, however short or weak, in a field that is named as a password or key, or that n8n shows as a password
- a random value under a name that has other uses too, such as \`token\` or \`weather_api\`
- a key that JavaScript or Python gives to a function that signs, encrypts or logs in
- logins in notes, Basic and bearer headers, session cookies, \`curl\` commands, connection strings and URLs
- private keys, and the key formats of common providers

Ids, hashes, page tokens, idempotency keys, \`$env\` references and placeholders are not secrets. A value that only
describes a secret, such as \`my-secret\`, counts as a placeholder. The rule joins strings that code adds together. It
cannot know a key that code computes in another way, or one of no known format that nothing names.`,
  severity: { strict: 'error', team: 'error' },
  examples: {
    bad: { nodes: { Fetch: request(`Bearer ${btoa('shown on the rule page')}`) } },
    good: {
      nodes: {
        Fetch: {
          type: 'httpRequest',
          parameters: {
            url: 'https://api.example.com/items',
            authentication: 'genericCredentialType',
            genericAuthType: 'httpHeaderAuth',
          },
          credentials: { httpHeaderAuth: { name: 'Items' } },
        },
      },
    },
  },
  coversInline: true,
  check: (workflow) =>
    secretsIn(workflow).map((secret) => toProblem(secret, holderOf(workflow, secret.path))),
  checkWrapper: (document) => secretsAround(document).map((secret) => toProblem(secret)),
} satisfies Rule;

function holderOf({ nodes, byName }: Workflow, [section, key]: JsonPath): WorkflowNode | undefined {
  if (section === 'nodes') return nodes[key as number];
  return section === 'pinData' ? byName.get(key as string) : undefined;
}

function toProblem({ kind, path, span }: Secret, node?: WorkflowNode): Problem {
  const pinned = path[0] === 'pinData';
  const holder = nameOf(node);
  const remedy = pinned ? 'unpin the node' : 'delete it here, keep the new one in an n8n credential';
  return {
    node,
    path,
    span,
    message: `${pinned ? `the data pinned on ${holder}` : holder} holds ${kind}, and anyone who has this file can use it`,
    fix: `revoke it with its provider, ${remedy}, and export again`,
  };
}

function nameOf(node: WorkflowNode | undefined): string {
  if (!node) return 'the file';
  return node.name ? `"${node.name}"` : 'a note';
}
