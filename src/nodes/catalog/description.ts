import { digest } from '../../common/digest.ts';
import type { Json } from '../../common/json.ts';

/** What the catalog knows about some versions of a node type. */
export interface NodeDescription {
  versions: number[];
  /** The type's name in the editor. */
  label: string;
  trigger?: true;
  /** Left out of the editor's list of nodes, though it still runs. */
  retired?: true;
  /** It also exists as `<type>Tool`. */
  asTool?: true;
  /** It also exists as `<type>HitlTool`. */
  asApprovalTool?: true;
  credentials?: (Displayed & { name: string; required?: true })[];
  inputs: Ports;
  outputs: Ports;
  parameters: Parameter[];
}

export interface Ports {
  /** The first set that is displayed applies. The last has no condition. */
  sets: (Displayed & { ports: Port[] })[];
  /** The user's own lists and numbers, such as a Switch's rules, can add or remove ports. */
  open?: true;
}

export interface Port {
  kind: string;
  label?: string;
  required?: true;
  max?: number;
}

export interface Displayed {
  show?: Conditions;
  hide?: Conditions;
}

/** Keyed by a sibling parameter, `/` and a top-level parameter, `@version` or `@tool`. Any one value matches. */
export type Conditions = Record<string, (Json | Comparison)[]>;

export type Comparison = { _cnd: Record<string, Json> };

/** One declaration. A name is declared again for each operation or version where it differs. */
export interface Parameter extends Displayed {
  name: string;
  /** n8n's parameter type, such as `options` or `collection`. Left out for `string`. */
  type?: string;
  /** Left out where it is the empty value of the type: read it with `defaultOf`. */
  default?: Json;
  /** The name in the editor, kept for required parameters. */
  label?: string;
  required?: true;
  /** The fixed choices of `options` and `multiOptions`, or the modes of a `resourceLocator`. */
  options?: (string | number | boolean)[];
  /** The members of a `collection`, or the groups of a `fixedCollection`, whose type is `group`. */
  fields?: Parameter[];
  /** The value, or each group of a `fixedCollection`, is a list. */
  multiple?: true;
  /** n8n never evaluates it as an expression. */
  literal?: true;
  editor?: string;
  password?: true;
}

const EMPTY: Record<string, Json> = {
  boolean: false,
  number: 0,
  collection: {},
  fixedCollection: {},
  multiOptions: [],
};

export function defaultOf(parameter: Parameter): Json {
  return parameter.default === undefined ? (EMPTY[parameter.type ?? 'string'] ?? '') : parameter.default;
}

const BUILT_IN_TEXT = '(built-in text';

/** How the catalog holds a default. A whole prompt or code sample is n8n's own text, so only its digest is kept. */
export function asDefault(value: Json): Json {
  const isProse = typeof value === 'string' && value.length > 60 && /\s/.test(value);
  return isProse ? `${BUILT_IN_TEXT} ${digest(value).toString(36)})` : value;
}

export function isBuiltInText(value: Json): boolean {
  return typeof value === 'string' && value.startsWith(BUILT_IN_TEXT);
}
