// `pull` leaves a secret in n8n and writes a placeholder. `push` puts the secret back.
import { secretsIn } from '../analysis/secrets/secrets.ts';
import { forEachString, valueAt, type Json } from '../common/json.ts';
import { mapStrings } from '../common/map-strings.ts';
import { SECRET_PLACEHOLDER } from '../export/placeholders.ts';
import { toWorkflow, type Workflow } from '../export/workflow.ts';
import { twinOf } from './identity.ts';

/** A shorter one, such as a weak password, may be an ordinary word elsewhere. */
const UNMISTAKABLE_LENGTH = 12;

/** The workflow with a placeholder for each secret. One in a key or a number stays, so check the result. */
export function withoutSecrets(workflow: Workflow): Workflow {
  const secrets = secretsIn(workflow).toSorted((a, b) => b.value.length - a.value.length);
  if (secrets.length === 0) return workflow;
  return toWorkflow(
    mapStrings(workflow.json, (text, path) =>
      secrets
        .filter((secret) => secret.value.length >= UNMISTAKABLE_LENGTH || secret.path.join() === path.join())
        .reduce((rest, { value }) => rest.replaceAll(value, SECRET_PLACEHOLDER), text),
    ),
  );
}

export function holdsPlaceholder(value: Json | undefined): boolean {
  return JSON.stringify(value ?? null).includes(SECRET_PLACEHOLDER);
}

/** Fills in each text that the same node in n8n has with a secret, and otherwise unchanged. */
export function withSecretsOf(stored: Workflow | undefined, workflow: Workflow): Workflow {
  if (!stored || !holdsPlaceholder(workflow.json)) return workflow;
  const hidden = withoutSecrets(stored).json;
  return toWorkflow(
    mapStrings(workflow.json, (text, path) => {
      if (!text.includes(SECRET_PLACEHOLDER)) return text;
      const node = path[0] === 'nodes' ? workflow.nodes.find((one) => one.path[1] === path[1]) : undefined;
      const twin = node && twinOf(node, stored);
      const same = twin ? [...twin.path, ...path.slice(2)] : path;
      if (node && !twin) return text;
      const found = new Set<Json | undefined>();
      const note = (other: string, at: typeof path): unknown =>
        other === text && found.add(valueAt(stored.json, at));
      // Two headers of one node can hide two secrets behind the same text, and only their places tell them apart.
      if (twin) forEachString(valueAt(hidden, twin.path), note, [...twin.path]);
      const isInPlace =
        valueAt(hidden, same) === text &&
        JSON.stringify(valueAt(hidden, same.slice(0, -1))) ===
          JSON.stringify(valueAt(workflow.json, path.slice(0, -1)));
      if (isInPlace) return valueAt(stored.json, same) as string;
      return found.size === 1 ? ([...found][0] as string) : text;
    }),
  );
}

export function secretObjections({ json, nodes }: Workflow): string[] {
  if (!holdsPlaceholder(json)) return [];
  const places = nodes.filter((node) => holdsPlaceholder(node.json)).map(({ name }) => `"${name}"`);
  return [
    `${places.join(', ') || 'it'} holds ${SECRET_PLACEHOLDER}, and the workflow in n8n has no such text to take the secret from: use an n8n credential in its place`,
  ];
}
