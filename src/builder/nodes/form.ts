import type { Definition } from '../step.ts';
import type { Dynamic, Untyped } from '../types.ts';
import { anyNode } from './any.ts';

type Text = string | Dynamic<Untyped, never>;

export type FormField =
  | { readonly hidden: string; readonly value: Text }
  | {
      /** It is also the key in the answer. */
      readonly label: string;
      /** A list is a dropdown's choices. */
      readonly input: 'text' | 'textarea' | readonly string[];
      readonly placeholder?: string;
      readonly value?: Text;
      readonly required?: true;
    };

export interface Form {
  readonly title: Text;
  /** HTML. */
  readonly description: Text;
  readonly fields: readonly FormField[];
  /** How long it waits for an answer. */
  readonly hours: number;
  /** Shown after the answer. */
  readonly thanks: string;
}

/** Wait, until a form is answered. */
export function formNode({ title, description, fields, hours, thanks }: Form): Definition {
  return anyNode('wait@1.1', {
    resume: 'form',
    formTitle: title,
    formDescription: description,
    formFields: { values: fields.map(toFormField) },
    limitWaitTime: true,
    resumeAmount: hours,
    options: { respondWithOptions: { values: { formSubmittedText: thanks } } },
  });
}

function toFormField(field: FormField): object {
  if ('hidden' in field)
    return { fieldType: 'hiddenField', fieldName: field.hidden, fieldValue: field.value };
  const { label, input, placeholder, value, required } = field;
  const kind =
    typeof input === 'string'
      ? { fieldType: input, placeholder }
      : { fieldType: 'dropdown', fieldOptions: { values: input.map((option) => ({ option })) } };
  return { fieldLabel: label, requiredField: required, ...kind, defaultValue: value };
}
