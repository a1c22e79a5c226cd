// The fields of a form, which triggers, form pages and questions to a person share.
import { objectsIn, valueAt, type JsonObject } from '../../common/json.ts';
import type { WorkflowNode } from '../../export/workflow.ts';
import { afterStep, type Taints } from '../../script/values/taint.ts';
import {
  constant,
  join,
  number,
  object,
  openObject,
  unknown,
  UNKNOWN,
  type Value,
} from '../../script/values/value.ts';
import { fixedText } from './field-paths.ts';

function fieldsOf({ parameters }: WorkflowNode): JsonObject[] {
  return objectsIn(valueAt(parameters, ['formFields', 'values'])).map(([field]) => field);
}

/** Which of the two n8n takes has changed between versions, so both count. */
function namesOf({ fieldLabel, fieldName, elementName }: JsonObject): (string | undefined)[] {
  return [fieldLabel, fieldName, elementName].flatMap((name) => (name ? [fixedText(name)] : []));
}

/** What n8n adds to the answers. */
const ADDED = ['submittedAt', 'formMode', 'formQueryParameters', 'headers', 'user'];

/** The item that a form gives. `taintsOf` gets the path of each answer. */
export function formAnswers(node: WorkflowNode, taintsOf: (path: string[]) => Taints): Value {
  const answers = new Map<string, Value>();
  let isOpen = node.parameters.defineForm === 'json';
  for (const field of fieldsOf(node)) {
    for (const name of namesOf(field)) {
      if (name === undefined) isOpen = true;
      else answers.set(name, answerTo(field, taintsOf([name])));
    }
  }
  if (isOpen) return openObject(taintsOf([]), answers);
  for (const name of ADDED)
    if (!answers.has(name)) answers.set(name, name.startsWith('formQ') ? unknown(taintsOf([name])) : UNKNOWN);
  return object(answers);
}

function answerTo({ fieldType }: JsonObject, taints: Taints): Value {
  // n8n converts a number itself. A list of choices binds only the browser.
  return fieldType === 'number'
    ? join(number(afterStep(taints, { form: 'figure' })), constant(null))
    : unknown(taints);
}

/** The names of the files that a form takes. Several files in one field get a number each. */
export function formFiles(node: WorkflowNode): string[] | 'unknown' {
  const uploads = fieldsOf(node).filter(({ fieldType }) => fieldType === 'file');
  const names = uploads.flatMap(namesOf);
  if (node.parameters.defineForm === 'json' || names.includes(undefined)) return 'unknown';
  return names.map((name) => name!.replace(/\W/g, '_'));
}
