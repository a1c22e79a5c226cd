import { UserError } from '../../common/user-error.ts';
import { BASE } from '../../export/workflow.ts';
import { inputsRead, recordShape, type Contract } from '../contract/contract.ts';
import { validatorFor } from '../contract/validator.ts';
import type { Versioned } from '../settings.ts';
import { requireField, withFields, type Shape } from '../shape.ts';
import type { Definition } from '../step.ts';
import type { CheckedBy, IfUntyped, Untyped, Without } from '../types.ts';

export interface Returning<Returns extends Shape> {
  /** The fields of the items that the node gives, such as `{ id: 'string' }`. Nothing checks this claim. */
  readonly returns?: Returns;
}

export const CODE_VERSIONS = [2, 1] as const;

export interface CodeOptions<Returns extends Shape = Shape>
  extends Versioned<typeof CODE_VERSIONS>, Returning<Returns> {
  /** Run Once for Each Item, in place of once for all. */
  readonly eachItem?: boolean;
}

export function codeNode(
  jsCode: string,
  { version = CODE_VERSIONS[0], eachItem, returns = 'unknown' }: CodeOptions,
): Definition {
  return {
    type: `${BASE}code`,
    version,
    versions: CODE_VERSIONS,
    options: ['eachItem', 'returns'],
    write() {
      if (typeof jsCode !== 'string')
        throw new UserError('its code must be a string, since no function of yours goes to n8n');
      return { parameters: { mode: eachItem ? 'runOnceForEachItem' : undefined, jsCode }, shape: returns };
    },
  };
}

type Verdict<Parsed> =
  { valid: true; reason: string; record: Parsed } | { valid: false; reason: string; record: null };

/** The item of a `validate` node. */
export type Validated<Item, Parsed, Name> = IfUntyped<
  Item,
  Untyped,
  Without<Item, keyof (Verdict<Parsed> & CheckedBy<Name>)> & Verdict<Parsed> & CheckedBy<Name>
>;

export function validateNode(contract: Contract): Definition {
  return {
    type: `${BASE}code`,
    version: 2,
    write(scope) {
      if (!contract?.fields)
        throw new UserError('its contract must come from contract(), such as contract(z.object({ … }))');
      const code = codeNode(validatorFor(contract), { eachItem: true }).write(scope);
      for (const field of inputsRead(contract))
        requireField(scope.input, field, 'the item that it validates');
      const added = { valid: 'boolean', reason: 'string', record: recordShape(contract) } as const;
      return { ...code, shape: withFields(scope.input, added) };
    },
  };
}
