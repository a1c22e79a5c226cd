import { UserError } from '../../common/user-error.ts';
import { isData, wordsFor } from '../expression.ts';
import { refusal } from '../guard/deferred.ts';
import { withDerived } from '../parameters/derived.ts';
import { misfitsOf } from '../parameters/fit.ts';
import type { CredentialTypes, Loose, NodeOutputs, NodeTypes } from '../parameters/nodes.generated.ts';
import { resolveKey } from '../parameters/type-key.ts';
import { toParameters } from '../scope.ts';
import type { Credential } from '../settings.ts';
import type { Shape } from '../shape.ts';
import type { Definition } from '../step.ts';
import type { Described, Sampled, Untyped } from '../types.ts';

/** A built-in type and its version, such as `gmail@2.1`. */
export type TypeKey = keyof NodeTypes;

export interface UntypedType {
  readonly type: string;
  readonly version: number | undefined;
}

/** A community node, or any other type whose parameters are to go unchecked. */
export function untyped(type: string, version?: number): UntypedType {
  return { type, version };
}

/** It goes through `infer`, since an index would have the compiler work out every node's parameters at each call. */
export type ParametersOf<Type, Dynamic> = [Type] extends [string]
  ? NodeTypes extends Record<Type, infer Entry>
    ? Entry & { dynamic: Dynamic } extends { parameters: infer Parameters }
      ? Parameters
      : never
    : never
  : { readonly [name: string]: Loose<Dynamic> };

/** `NoInfer` would do, but an editor then offers only the parameters that all of a node's operations have. */
export type Fixed<Type> = [Type][Type extends unknown ? 0 : never];

/** `Parameters`. The compiler infers from both branches, and so learns the choices that decide the node's output. */
export type Choosing<Parameters, Resource, Operation, Form> = [Resource] extends [symbol]
  ? { resource?: Resource; operation?: Operation; simple?: Form; simplify?: Form }
  : Fixed<Parameters>;

/** The item of a node: what `returns` declares, or else what n8n's output schemas list. */
export type OutputOf<Type, Chosen extends string, Form, Returns extends Shape> = [Shape] extends [Returns]
  ? [Type, Form] extends [infer Key extends keyof NodeOutputs, undefined]
    ? Chosen extends keyof NodeOutputs[Key]
      ? NodeOutputs[Key][Chosen] & Sampled
      : Untyped
    : Untyped
  : Described<Returns>;

/** A node's settings, with only its own credential types. */
export type WithCredentials<Settings, Type> = Omit<Settings, 'credentials'> & {
  /** By credential type: the credential's name in n8n. Never the key itself. */
  readonly credentials?: { readonly [Name in CredentialTypeOf<Type>]?: Credential };
};

/** In brackets, or the compiler would try it on every type of the catalog before it looks at a call. */
type CredentialTypeOf<Type> = [Type] extends [`${infer Name}@${string}`]
  ? CredentialTypes extends Record<Name, infer Own extends string>
    ? Own
    : string
  : string;

/** A function in their place would count as an object with none. */
export function checkParameters(given: unknown): void {
  if (!isData(given))
    throw refusal(
      `a node's parameters are an object, as in { name: (item) => item.name }, and not ${wordsFor(given)}`,
    );
}

export function anyNode(key: string | UntypedType, given: object = {}, shape: Shape = 'unknown'): Definition {
  checkParameters(given);
  const resolved = typeof key === 'string' ? resolveKey(key) : undefined;
  return {
    ...(typeof key === 'string' ? { type: resolved?.type ?? key, version: resolved?.known.version } : key),
    options: ['returns'],
    write(scope) {
      if (typeof key === 'string' && !resolved)
        throw new UserError(
          `"${key}" is no built-in type and version: write one such as 'gmail@2.1', or use untyped()`,
        );
      const written = toParameters(given, scope);
      const parameters = resolved ? withDerived(resolved.known, written) : written;
      const [misfit] = resolved ? misfitsOf(resolved.known, parameters) : [];
      if (misfit) throw new UserError(`${misfit.reason}. If n8n does take it, put it in untypedParameters`);
      return { parameters, shape };
    },
  };
}
