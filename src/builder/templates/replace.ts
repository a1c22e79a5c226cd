import { UserError } from '../../common/user-error.ts';
import { readExport, workflowsIn, type Export } from '../../export/read.ts';
import type { Workflow, WorkflowNode } from '../../export/workflow.ts';
import { readText } from '../../project/files.ts';
import { pathFrom } from '../../project/folders.ts';
import { stableId } from '../ids.ts';
import { isFile, type Template } from './templates.ts';
import { templateOf } from './usual-folders.ts';

/** An earlier version of an export can be built again. Any other file may be its owner's only copy. */
export function checkReplaceable(
  { path, output }: Omit<Template, 'inFolder'>,
  read: Export,
  force = false,
): void {
  if (!isFile(output)) return;
  const existing = readExport(readText(output));
  if (existing.fault?.kind === 'other')
    throw new UserError(`${output} exists, and is no workflow: rename the template, or give another --out`);
  if (force || !existing.text.trim()) return;
  const next = workflowsIn(read)[0]!;
  // Two workflows from one route, such as triage(), look like two versions of one.
  const owner = templateOf(output)?.path;
  if (owner && pathFrom('.', owner) !== pathFrom('.', path) && workflowsIn(existing)[0]?.name !== next.name)
    throw new UserError(
      `${output} is the export of ${owner}: rename one, give another --out, or add --force to replace it`,
    );
  if (!holdsEarlierVersion(existing, next))
    throw new UserError(
      `${output} exists, and does not look like an earlier build of this template: rename one, give another --out, or add --force to replace it`,
    );
}

function holdsEarlierVersion(existing: Export, next: Workflow): boolean {
  const [earlier, another] = workflowsIn(existing);
  if (earlier) return !another && isEarlierVersion(earlier, next);
  // Such as an export with git's conflict markers in it.
  return next.nodes.some(({ json }) => existing.text.includes(`"id": ${JSON.stringify(json.id)}`));
}

/** A node that has kept its id settles it. Failing that, it takes two of three signs. */
function isEarlierVersion({ name, nodes }: Workflow, next: Workflow): boolean {
  const byName = new Map(next.nodes.map((node) => [node.name, node]));
  const kept = nodes.filter((node) => byName.get(node.name)?.type === node.type);
  const hasSameId = (node: WorkflowNode): boolean => node.json.id === byName.get(node.name)!.json.id;
  const wasBuilt = nodes.some((node) => node.json.id === stableId(name ?? '', node.name));
  const signs = [name === next.name, wasBuilt, kept.length > nodes.length / 2];
  return kept.some(hasSameId) || signs.filter(Boolean).length >= 2;
}
