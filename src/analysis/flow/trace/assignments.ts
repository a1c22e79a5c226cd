import { keyOf, type Tree } from '../../../script/tree.ts';
import { CLEAN, join, withField, type Value } from '../value.ts';
import type { Tracer } from './tracer.ts';

/** An assignment that may not run, or that adds to its target, leaves the old value possible too. */
export function assign(tracer: Tracer, target: Tree, assigned: Value, adds: boolean): Value {
  const value = adds || tracer.condition ? join(tracer.visit(target), assigned) : assigned;
  store(tracer, target, value);
  return value;
}

function store(tracer: Tracer, target: Tree, value: Value): void {
  if (target.type !== 'MemberExpression') return tracer.scope.bind(target, value);
  const key = keyOf(target);
  const object = tracer.visit(target.object);
  const isInput = object !== CLEAN && (object === tracer.inputs.item || object === tracer.item);
  const changed =
    typeof key === 'string' ? withField(isInput ? tracer.item : object, [key], value) : join(object, value);
  if (isInput) tracer.item = changed;
  if (!tracer.isOpaque) store(tracer, target.object, changed);
}
