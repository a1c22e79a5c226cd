import { ownContractOf } from './own-contract.ts';
import { placesOf, typedFieldsOf } from './places.ts';
import { needsGuessedInput } from './rehearsal.ts';
import { levelOf, type Remark } from './remarks.ts';
import { sourceIn, stepsBeforeReply } from './source.ts';
import type { Trial } from './trial.ts';

/** A failure that may come from how we ran the workflow is an instructor's to judge. */
export function withDoubts(trial: Trial, remarks: readonly Remark[]): Remark[] {
  return remarks.map((remark) => {
    if (levelOf(remark) !== 'fail' || remark.topic === 'endless-run') return remark;
    const doubt = doubtAbout(remark, trial);
    return doubt ? { ...remark, topic: 'cannot-run', message: `${remark.message}, but ${doubt}` } : remark;
  });
}

function doubtAbout({ topic }: Remark, { workflow, prose }: Trial): string | undefined {
  const steps = stepsBeforeReply(workflow, prose.route);
  const source = sourceIn(steps);
  if (needsGuessedInput(workflow) && !sourceIn(steps.slice(1)))
    return 'its input comes from a trigger that has no pinned data';
  const ownContract = topic === 'valid-to-review' && source && ownContractOf(workflow, source);
  if (ownContract) return ownContract;
  for (const [node, { field }] of placesOf(workflow)) {
    const typed = typedFieldsOf(node);
    const reply = typed.find(([name]) => name === field)?.[1];
    if (typed.filter(([, value]) => value === reply).length > 1)
      return `"${node.name}" has a reply typed into several fields, and flowlatch can replace only one`;
  }
  return undefined;
}
