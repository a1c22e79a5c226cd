import { checkContract, type Contract, type CrossRule } from '../../builder/contract/contract.ts';
import { breach } from '../../builder/contract/validator.ts';
import { literal } from '../../builder/javascript.ts';
import { UserError } from '../../common/user-error.ts';

/** A contract's rule, over the reply and the signals. A reply that breaks it goes to a person, and is not asked for again. */
export type Check<Parsed> = Omit<CrossRule<Parsed>, 'when'> & Partial<Pick<CrossRule<Parsed>, 'when'>>;

/** The code of a node that adds `doubts`, which is empty for a reply that can be trusted. */
export function doubting(
  { fields }: Contract,
  signals: readonly string[],
  checks: readonly Partial<CrossRule>[],
): string {
  const clash = fields.find(({ name }) => signals.includes(name));
  if (clash)
    throw new UserError(`the signal "${clash.name}" has the name of a field of the contract: rename it`);
  const rules = checks.map((check) => ({ when: {}, ...check }) as CrossRule);
  const signalFields = signals.map((name) => ({ name, type: 'boolean' }) as const);
  checkContract(
    { fields: [...fields, ...signalFields], rules },
    'the contract, with its signals and checks,',
  );
  return [
    '// A reply of the right shape can still be a guess. Any doubt sends the item to a person.',
    'const record = { ...$json.record, ...$json.signals };',
    'const doubts = [];',
    '',
    ...rules.map((rule) => `if (${breach(rule)}) {\n  doubts.push(${literal(rule.reason)});\n}`),
    '',
    "return { json: { ...$json, trusted: doubts.length === 0, doubts: doubts.join('; ') } };",
  ].join('\n');
}
