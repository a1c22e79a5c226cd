import { shapeOf, type Contract, type Field } from '../../builder/contract/contract.ts';
import { js, text, type Expression, type Literal } from '../../builder/expression.ts';
import { literal } from '../../builder/javascript.ts';
import type { Form, FormField } from '../../builder/nodes/form.ts';
import type { Untyped } from '../../builder/types.ts';
import { storedFields } from '../queues.ts';

/** A field's label is its key in the answer. No column can have this name, so no field of a contract has. */
const DECISION = 'Go ahead?';

/** n8n shows a description as HTML, with its links and images, and turns a written `\n` into a line break. */
function escaped(value: Expression): Expression {
  return js`String(${value} ?? '').replace(/[&<>\\]/g, (sign) => '&#' + sign.charCodeAt(0) + ';')`;
}

/** The form that asks about one review row. */
export function formFor(contract: Contract, hours: number, others: readonly string[]): Form {
  const decision: FormField = { label: DECISION, required: true, input: ['yes', 'no'] };
  // Every form of one execution has the same address, so the answer must say which item it is about.
  const about = { hidden: 'item_id', value: (row: Untyped) => row.item_id };
  return {
    title: (row: Untyped) => text`Review ${row.item_id}`,
    description: (row: Untyped) => text`<b>${escaped(row.form_note)}</b>
Why you are asked: ${escaped(row.reason)}

${others.reduce((lines, name) => text`${lines}${name}: ${escaped(row[name])}\n`, text``)}${escaped(row.source_text)}`,
    fields: [about, ...storedFields(contract).map(inputFor), decision],
    hours,
    thanks:
      'Open the link again. It shows the next item, if there is one, or this one if your answer needs mending.',
  };
}

/** Text is typed as it is, and any other value as JSON. n8n's own number field would turn a blank into 0. */
function isText(field: Field): boolean {
  return shapeOf(field) === 'string';
}

function choicesOf(field: Field): readonly Literal[] {
  if (field.type === 'boolean') return [true, false];
  return field.type === 'choice' ? field.choices.filter((choice) => choice !== null) : [];
}

/** The JavaScript for a field that was left blank. Where it is `undefined`, the record lacks the field. */
function blankOf(field: Field): string {
  if (field.nullable) return 'null';
  return isText(field) && !field.optional ? "''" : 'undefined';
}

/** It starts with what the model proposed. None is required, since a no needs none. */
function inputFor(field: Field): FormField {
  const choices = choicesOf(field).map((choice) => (isText(field) ? String(choice) : JSON.stringify(choice)));
  const typed = field.type === 'number' ? 'text' : 'textarea';
  return {
    label: field.name,
    input: choices.length > 0 ? choices : typed,
    placeholder: field.description,
    value(row: Untyped) {
      const proposed = js`JSON.parse(${row.proposal} || '{}')[${field.name}]`;
      return isText(field) ? js`${proposed} ?? ''` : js`JSON.stringify(${proposed}) ?? ''`;
    },
  };
}

/** The code of a node that gives the review row with a `decision`, and with the answer in `raw`, as a model would. */
export function readingAnswer(contract: Contract, nodes: Record<'row' | 'form', string>): string {
  const members = contract.fields.map((field) => {
    const name = literal(field.name);
    if (field.copied) return `  [${name}, row[${name}]],`;
    const read = isText(field) ? 'typed' : 'parsed';
    return `  [${name}, isBlank(answer[${name}]) ? ${blankOf(field)} : ${read}(answer[${name}])],`;
  });
  return `// Turns the form's answer into a record, to be checked like a model's reply.
const row = $(${literal(nodes.row)}).first().json;
const answer = $(${literal(nodes.form)}).first().json;

const isBlank = (value) => String(value ?? '').trim() === '';
const typed = (value) => String(value).trim().replaceAll('\\r\\n', '\\n');
function parsed(value) {
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}

function decisionOf() {
  // When the time is up, the Wait node passes on its own input.
  if (!answer.submittedAt) return 'none';
  const decision = answer[${literal(DECISION)}];
  return answer.item_id === row.item_id && ['yes', 'no'].includes(decision) ? decision : 'stray';
}

const record = Object.fromEntries([
${members.join('\n')}
]);
return [{ json: { ...row, decision: decisionOf(), raw: JSON.stringify(record) }, pairedItem: 0 }];`;
}
