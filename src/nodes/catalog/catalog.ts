import { fact, roomForFacts, type Subject } from '../../common/fact.ts';
import type { WorkflowNode } from '../../export/workflow.ts';
import type { NodeDescription } from './description.ts';
import packed from './nodes.json' with { type: 'json' };

/** A node's type as the catalog knows it. */
export interface KnownType extends Subject {
  /** The type as an export names it. */
  readonly written: string;
  /** The type that it derives from: `n8n-nodes-base.gmail` for `n8n-nodes-base.gmailTool`. */
  readonly type: string;
  /** `tool` is a node as an agent's tool, and `approvalTool` one that asks a person before a tool runs. */
  readonly variant: 'node' | 'tool' | 'approvalTool';
  /** The nearest version that the catalog has. */
  readonly version: number;
  readonly description: NodeDescription;
}

const builtIn: Record<string, string> = packed;
const unpacked = new Map<string, readonly NodeDescription[]>();
const resolved = new Map<string, Map<number, KnownType>>();

export function builtInTypes(): string[] {
  return Object.keys(builtIn);
}

export function isBuiltIn(type: string): boolean {
  return Object.hasOwn(builtIn, type);
}

/** One description for each group of versions. None for an unknown type or a tool variant. */
export function descriptionsOf(type: string): readonly NodeDescription[] {
  if (!unpacked.has(type) && isBuiltIn(type)) {
    unpacked.set(type, JSON.parse(builtIn[type]!) as NodeDescription[]);
  }
  return unpacked.get(type) ?? [];
}

/** Adds a type from a team's own instance, or replaces a built-in one. */
export function addType(type: string, descriptions: readonly NodeDescription[]): void {
  unpacked.set(type, descriptions);
  resolved.clear();
}

const VARIANTS = [
  { variant: 'node', suffix: '', offered: () => true },
  { variant: 'approvalTool', suffix: 'HitlTool', offered: (d: NodeDescription) => d.asApprovalTool },
  { variant: 'tool', suffix: 'Tool', offered: (d: NodeDescription) => d.asTool },
] as const;

/** Without a version, the newest. The same type and version give the same object. */
export function lookUp(written: string, version = Infinity): KnownType | undefined {
  const cached = resolved.get(written)?.get(version);
  if (cached) return cached;
  for (const { variant, suffix, offered } of VARIANTS) {
    if (!written.endsWith(suffix)) continue;
    const type = written.slice(0, written.length - suffix.length);
    const descriptions = descriptionsOf(type);
    if (!descriptions.some(offered)) continue;
    const known = { written, type, variant, ...nearest(descriptions, version), facts: roomForFacts() };
    resolved.set(written, (resolved.get(written) ?? new Map<number, KnownType>()).set(version, known));
    return known;
  }
  return undefined;
}

function nearest(
  descriptions: readonly NodeDescription[],
  wanted: number,
): Pick<KnownType, 'version' | 'description'> {
  const all = descriptions
    .flatMap((description) => description.versions.map((version) => ({ version, description })))
    .sort((a, b) => a.version - b.version);
  return all.findLast(({ version }) => version <= wanted) ?? all[0]!;
}

/** Undefined for a community node, or a type that is newer than the catalog. */
export const knownType: (node: WorkflowNode) => KnownType | undefined = fact((node) =>
  lookUp(node.type, node.version),
);

/** The node's type without its tool suffix. */
export function baseType(node: WorkflowNode): string {
  return knownType(node)?.type ?? node.type;
}

/** The catalog can speak for a node only up to the version that it has. */
export function isInCatalog(node: WorkflowNode): boolean {
  return node.version <= (knownType(node)?.version ?? -1);
}
