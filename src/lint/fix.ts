import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { utf16fromString } from '@exodus/bytes/utf16.js';
import { maskFor } from '../analysis/secrets/mask.ts';
import { UserError } from '../common/user-error.ts';
import { decode, readExport, workflowsIn, type ExportDocument } from '../export/read.ts';
import { linkAmong } from '../nodes/sub-workflow.ts';
import { applyEdits } from '../script/edits.ts';
import { editsFor } from './edit.ts';
import type { Finding } from './finding.ts';
import type { LintOptions } from './lint.ts';
import { findProblems } from './problems.ts';
import type { Change } from './rule.ts';

/** A finding that was repaired. */
export type Repaired = Pick<Finding, 'rule' | 'node'>;

interface Repair extends Repaired {
  readonly changes: readonly Change[];
}

/** One repair can make another possible. Only a repair that does not end its problem needs more rounds than this. */
const MOST_ROUNDS = 10;

/** Makes the safe repairs, and keeps every other byte. A file that is not wholly readable stays as it is. */
export function fix(
  source: Uint8Array,
  options: LintOptions = {},
): { bytes: Uint8Array; repaired: Repaired[] } {
  const original = decode(source);
  let text = original;
  const repaired: Repaired[] = [];
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const read = readExport(text);
    linkAmong(workflowsIn(read), options.findWorkflow);
    const { documents, fault, encodedIn } = read;
    const repairs = fault || encodedIn ? [] : documents.map((document) => repairsOf(document, options));
    if (repairs.flat().length === 0) break;
    const mask = maskFor(read);
    for (const { rule, node } of repairs.flat()) repaired.push({ rule, node: node && mask(node) });
    const edits = documents.flatMap((document, at) =>
      editsFor(
        text,
        document,
        repairs[at]!.flatMap(({ changes }) => changes),
      ),
    );
    text = applyEdits(text, edits);
  }
  if (repaired.length === 0) return { bytes: source, repaired };

  const encode = encoderFor(source);
  if (!encode(original).every((byte, at) => byte === source[at]))
    throw new UserError('it is not valid UTF-8, so a repair would damage it: download it from n8n again');
  return { bytes: encode(text), repaired };
}

/** The repairs that can be made together. One that touches what another changes waits for the next round. */
function repairsOf(document: ExportDocument, options: LintOptions): Repair[] {
  const changed = new Set<string>();
  const around = new Set<string>();
  return findProblems(document, options).flatMap(({ rule, base, problem: { node, repair } }) => {
    if (!repair) return [];
    const changes = repair.map(({ path, value }) => ({ path: [...base, ...path], value }));
    const trails = changes.map(({ path }) => path.map((_, at) => JSON.stringify(path.slice(0, at + 1))));
    if (trails.some((trail) => around.has(trail.at(-1)!) || trail.some((step) => changed.has(step))))
      return [];
    for (const trail of trails) changed.add(trail.at(-1)!);
    for (const step of trails.flat()) around.add(step);
    return { rule: rule.id, node: node?.name ?? null, changes };
  });
}

/** Writes text in the encoding of `source`, with its byte-order mark. */
function encoderFor(source: Uint8Array): (text: string) => Uint8Array {
  const encoding = getBOMEncoding(source);
  const mark = encoding ? '\uFEFF' : '';
  if (encoding === 'utf-16le') return (text) => utf16fromString(mark + text, 'uint8-le');
  if (encoding === 'utf-16be') return (text) => utf16fromString(mark + text, 'uint8-be');
  return (text) => new TextEncoder().encode(mark + text);
}
