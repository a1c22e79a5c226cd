import type { Cell } from './memory.ts';

export interface Variable {
  readonly cell: Cell;
  readonly isConstant: boolean;
}

/** The variables of a block or a function. */
export class Scope {
  readonly parent: Scope | undefined;
  /** The scope of the function round it, which a `var` belongs to. */
  readonly ofFunction: Scope;
  #variables: Map<string, Variable> | undefined;

  constructor(parent?: Scope, isFunction = !parent) {
    this.parent = parent;
    this.ofFunction = isFunction ? this : parent!.ofFunction;
  }

  declare(name: string, variable: Variable): void {
    (this.#variables ??= new Map()).set(name, variable);
  }

  own(name: string): Variable | undefined {
    return this.#variables?.get(name);
  }

  find(name: string): Variable | undefined {
    return this.own(name) ?? this.parent?.find(name);
  }
}
