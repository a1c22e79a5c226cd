import { BASE, LANGCHAIN } from '../../export/workflow.ts';
import { lookUp, type KnownType } from '../../nodes/catalog/catalog.ts';
import { shortName } from '../../nodes/catalog/type-label.ts';

/** For the two names that both of n8n's packages have. */
const PREFIX = 'langchain.';

/** The DSL's name for a type at a version that the catalog has, such as `gmail@2.1`. */
export function keyOf(type: string, version: number): string | undefined {
  const name = shortName(type);
  return [name, PREFIX + name]
    .map((short) => `${short}@${version}`)
    .find((key) => resolveKey(key)?.type === type);
}

export function resolveKey(key: string): { type: string; known: KnownType } | undefined {
  const [name = '', version] = key.split('@');
  const candidates = name.startsWith(PREFIX)
    ? [LANGCHAIN + name.slice(PREFIX.length)]
    : [BASE + name, LANGCHAIN + name];
  const type = candidates.find((candidate) => lookUp(candidate));
  const known = type ? lookUp(type, Number(version)) : undefined;
  return type && known?.version === Number(version) ? { type, known } : undefined;
}
