import { UserError } from '../common/user-error.ts';
import type { KnownType } from '../nodes/catalog/catalog.ts';
import { searchTypes } from '../nodes/catalog/search.ts';
import { shortName } from '../nodes/catalog/type-label.ts';

/** One line for a list of search results. */
export function typeLine({ written, type, variant, version, description }: KnownType): string {
  const head = `${written} (${description.label}, version ${version})`;
  if (variant === 'approvalTool') return `${head}; human review: asks a person before an agent's tool runs`;
  const gives = description.outputs.sets.at(-1)!.ports[0]?.kind;
  const notes = [
    description.trigger && 'trigger',
    gives && gives !== 'main' && `sub-node, ${gives}`,
    description.asTool && `as an agent's tool: ${type}Tool`,
    description.asApprovalTool && 'its operation sendAndWait asks a person',
  ];
  return [head, ...notes.filter(Boolean)].join('; ');
}

export function unknownType(written: string): UserError {
  const near = searchTypes(shortName(written), 5).map((known) => known.written);
  return new UserError(
    `there is no node type "${written}". ${near.length > 0 ? `The nearest are ${near.join(', ')}` : 'Use search_nodes'}`,
  );
}
