// A secret counts in every file, also in one whose workflow is not the one to be judged.
import { secretsInText } from '../analysis/secrets/detect.ts';
import { maskFor, maskOf, type Mask } from '../analysis/secrets/mask.ts';
import { anyMask } from '../analysis/secrets/masked.ts';
import { workflowsIn, type Export } from '../export/read.ts';
import leakedCredential from '../lint/rules/leaked-credential.ts';
import { remarksOn } from './gate.ts';
import type { Remark } from './remarks.ts';

export function leaksIn(file: string, read: Export): { remarks: Remark[]; mask: Mask } {
  const { text, documents, fault } = read;
  const inText = fault ? secretsInText(text) : [];
  const mask = anyMask([maskFor(read), maskOf(inText.map(({ start, end }) => text.slice(start, end)))]);

  const remarks = remarksOn(leakedCredential.id, [
    ...workflowsIn(read).flatMap((workflow) => leakedCredential.check(workflow)),
    ...documents.filter(({ workflows }) => workflows.length > 0).flatMap(leakedCredential.checkWrapper),
  ]);
  if (remarks.length > 0 || !inText[0]) return { remarks, mask };
  return {
    remarks: [{ topic: 'possible-secret', message: `"${file}" holds what looks like ${inText[0].kind}` }],
    mask,
  };
}
