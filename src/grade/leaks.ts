// A secret counts in every file, also in one whose workflow is not the one to be judged.
import leakedCredential from '../lint/rules/leaked-credential.ts';
import type { Problem } from '../lint/rule.ts';
import type { SavedExecution } from '../run/execution.ts';
import { readExport, workflowsIn, type Export, type ExportDocument } from '../workflow/export/read.ts';
import { valueAt } from '../workflow/json.ts';
import { secretsInText } from '../workflow/secrets/detect.ts';
import { maskFor, maskOf, type Mask } from '../workflow/secrets/mask.ts';
import { secretsInJson, type Secret } from '../workflow/secrets/secrets.ts';
import { remarksOn } from './gate.ts';
import type { Remark } from './remarks.ts';

export function leaksIn(
  file: string,
  read: Export,
  executions: readonly SavedExecution[],
): { remarks: Remark[]; mask: Mask } {
  const { text, documents, fault } = read;
  const sound = documents.filter(({ workflows }) => workflows.length > 0);
  const inRuns = [
    ...sound.flatMap(packedRunsOf).flatMap(secretsInPacked),
    ...executions.flatMap(({ route }) => secretsInJson(route.map(({ outputs }) => outputs.flat()))),
  ];
  const inText = fault
    ? secretsInText(text).map(({ kind, start, end }) => ({ kind, value: text.slice(start, end) }))
    : [];
  const masks = [maskFor(read), maskOf([...inRuns, ...inText].map(({ value }) => value))];
  const mask: Mask = (shown) => masks.reduce((masked, each) => each(masked), shown);

  const remarks = remarksOn(leakedCredential.id, [
    ...workflowsIn(read).flatMap((workflow) => leakedCredential.check(workflow)),
    ...sound.flatMap(problemsAround),
  ]);
  if (remarks.length > 0) return { remarks, mask };
  if (inRuns[0])
    return {
      remarks: [{ topic: 'leaked-credential', message: `the run data in "${file}" holds ${inRuns[0].kind}` }],
      mask,
    };
  return {
    remarks: inText[0]
      ? [{ topic: 'possible-secret', message: `"${file}" holds what looks like ${inText[0].kind}` }]
      : [],
    mask,
  };
}

/**
 * The editor's form of a trace packs its run data into one string: a list in which each text stands apart from its
 * name, and beside a stranger. Read as it is, that both hides secrets and suggests false ones.
 */
function packedRunsOf({ json, workflows }: ExportDocument): string[] {
  return workflows
    .filter(({ path }) => path.at(-1) === 'workflowData')
    .map(({ path }) => valueAt(json, [...path.slice(0, -1), 'data']))
    .filter((data) => typeof data === 'string');
}

function secretsInPacked(packed: string): Secret[] {
  return secretsInJson([readExport(packed).documents[0]?.json ?? packed]);
}

function problemsAround(document: ExportDocument): Problem[] {
  const packed = new Set<unknown>(packedRunsOf(document));
  return leakedCredential
    .checkWrapper(document)
    .filter(({ path }) => !packed.has(valueAt(document.json, path)));
}
