// Our valid replies follow the lesson's contract, and say nothing about a validator that was written for another.
import type { Workflow } from '../export/workflow.ts';
import { callsModel } from '../nodes/models.ts';
import { codeOf } from '../nodes/sites.ts';
import { quoted } from './remarks.ts';
import { isLessonProfile, validReplies } from './replies.ts';
import type { Source } from './source.ts';

/** How the contract shows itself to be the student's own. What only the prompt or only the code has is a slip. */
export function ownContractOf({ nodes }: Workflow, source: Source): string | undefined {
  const code = nodes.flatMap((node) => codeOf(node).map(({ script }) => script.text)).join('\n');
  const { profile } = source;
  if (profile && !isLessonProfile(profile) && code.includes(profile))
    return `flowlatch does not know what is valid for the profile ${quoted(profile)}`;

  const prompts = nodes.filter(callsModel).map(({ parameters }) => JSON.stringify(parameters));
  const asked = wordsIn(prompts.join('').replaceAll('\\n', ' '));
  if (!asked.has('summary') && !asked.has('category')) return undefined;
  const records = validReplies(source).map(({ record }) => record);
  const terms = records.flatMap((record) => [...Object.keys(record), record.category]);
  const added = parsedFieldsIn(code).find((field) => asked.has(field) && !terms.includes(field));
  if (added) return `its contract is its own, with the field ${quoted(added)}`;
  const checked = wordsIn(code);
  const dropped = terms.find((term) => !asked.has(term) && !checked.has(term));
  return dropped && `its contract is its own, without ${quoted(dropped)}`;
}

function wordsIn(text: string): Set<string> {
  return new Set(text.match(/\w+/g));
}

/** What code reads from the result of `JSON.parse`. */
function parsedFieldsIn(code: string): string[] {
  const parsed = new Set([...code.matchAll(/\b(\w{1,40}) ?= ?JSON\.parse\(/g)].map(([, name]) => name));
  return [...code.matchAll(/\b(\w{1,40})\??\.(\w{1,40})/g)]
    .filter(([, holder]) => parsed.has(holder))
    .map(([, , field]) => field!);
}
