// Send and Wait asks about one item and gives only the answer. In a loop, every round has the same link, so a second
// click on an earlier Approve button would approve the next item unseen. A form shows the item that is waiting, and
// its hidden field says which round the answer is for.
import { UserError } from '../../common/user-error.ts';
import { js, type Expression } from '../expression.ts';
import { literal } from '../javascript.ts';
import { resourceThatAsks, SEND_AND_WAIT } from '../parameters/schema.ts';
import { resolveKey } from '../parameters/type-key.ts';
import type { Definition } from '../step.ts';
import { anyNode, checkParameters, type ParametersOf } from './any.ts';
import { codeNode } from './code.ts';
import { allOf, is, type Test } from './conditions.ts';

type SetHere =
  'resource' | 'operation' | 'responseType' | 'approvalOptions' | 'defineForm' | 'formFields' | 'jsonOutput';

export type QuestionOf<Type, Dynamic> = Omit<
  Extract<ParametersOf<Type, Dynamic>, { operation: typeof SEND_AND_WAIT }>,
  SetHere
>;

const DECISION = 'Go ahead?';
const ROUND = 'question';

function roundOf(loop: string): Expression<string> {
  return js`String($(${loop}).context.currentRunIndex)`;
}

export function questionNode(
  key: string,
  given: { options?: object },
  loop: string,
  hours: number,
): Definition {
  checkParameters(given ?? {});
  const known = resolveKey(key)?.known;
  const asking = known && resourceThatAsks(known);
  if (!asking)
    throw new UserError(
      `"${key}" cannot send a form and wait: askFirst() takes a type such as 'slack@2.3' or 'gmail@2.1'`,
    );
  const decision = {
    fieldLabel: DECISION,
    fieldType: 'dropdown',
    fieldOptions: { values: [{ option: 'yes' }, { option: 'no' }] },
    requiredField: true,
  };
  return anyNode(key, {
    ...given,
    ...asking,
    operation: SEND_AND_WAIT,
    responseType: 'customForm',
    formFields: {
      values: [decision, { fieldType: 'hiddenField', fieldName: ROUND, fieldValue: roundOf(loop) }],
    },
    options: { ...given?.options, limitWaitTime: { values: { resumeAmount: hours } } },
  });
}

export function answerTests(loop: string): Record<'isYes' | 'isAboutAnother', Test> {
  // When the time is up the node passes its input on, and that can have any field.
  const isAnswer = is.boolean.true(js`JSON.stringify($json) !== JSON.stringify($(${loop}).item.json)`);
  const round = js`String($json.data?.[${ROUND}])`;
  return {
    isYes: allOf(
      isAnswer,
      is.string.equals(round, roundOf(loop)),
      is.string.equals(js`String($json.data?.[${DECISION}])`, 'yes'),
    ),
    isAboutAnother: allOf(
      isAnswer,
      is.string.notEquals(round, roundOf(loop)),
      is.boolean.true(js`!$json.error`),
    ),
  };
}

/** Gives the loop's item again, with its files. */
export function itemAgainNode(loop: string): Definition {
  const code = codeNode(
    `// The answer took the item's place.\nconst { json, binary } = $(${literal(loop)}).item;\nreturn { json, binary };`,
    { eachItem: true },
  );
  return { ...code, write: (scope) => ({ ...code.write(scope), shape: scope.earlier(loop) }) };
}
