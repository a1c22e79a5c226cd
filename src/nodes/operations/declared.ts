import { fact } from '../../common/fact.ts';
import { own, valueAt, type JsonPath } from '../../common/json.ts';
import type { WorkflowNode } from '../../export/workflow.ts';
import { isBuiltIn, knownType, type KnownType } from '../catalog/catalog.ts';
import { byName, declarationIn, parameter, topLevel } from '../catalog/parameters.ts';
import type { Effect } from '../description.ts';
import { operationParameter } from './names.ts';
import { operationEffect } from './operations.ts';
import { TYPES_WITH_SIDE_EFFECTS } from './side-effects.ts';
import type { Setting } from './table.ts';
import { TYPE_EFFECTS } from './types.ts';

const TYPE: JsonPath = ['type'];

/** What the node's type and operation do, whatever its code, tools or sub-workflow add to that. */
export function declaredEffect(node: WorkflowNode): Effect {
  const known = knownType(node);
  if (!known) return unknownType(node.type);
  return (
    effectOfVariant(known) ?? sideEffect(node, known) ?? effectOfType(known) ?? chosenEffect(node, known)
  );
}

export function settingOf(node: WorkflowNode): Setting {
  return (name, ...keys) => valueAt(parameter(node, name), keys);
}

/** The node's operation as `resource: operation`, with defaults filled in. Undefined where its type has none. */
export function operationOf(node: WorkflowNode): string | undefined {
  const resource = parameter(node, 'resource');
  const known = knownType(node);
  const operation = parameter(node, known ? selectorOf(known) : 'operation');
  return [resource, operation].filter((part) => typeof part === 'string').join(': ') || undefined;
}

const selectorOf = fact(({ type }: KnownType) => operationParameter(type));

function unknownType(type: string): Effect {
  return { kind: 'unknown', does: `is of a type that flowlatch does not know, ${type}`, keys: TYPE };
}

const effectOfVariant = fact(({ written, type, variant, description }: KnownType): Effect | undefined => {
  // A team's own description gives a community node's parameters, and cannot vouch for what its code does.
  if (!isBuiltIn(type)) return unknownType(written);
  if (variant !== 'approvalTool') return undefined;
  return { kind: 'act', action: 'send', does: `asks a person through ${description.label}`, keys: TYPE };
});

/** What a trigger or a read changes on the way. */
function sideEffect(node: WorkflowNode, { type }: KnownType): Effect | undefined {
  const effect = TYPES_WITH_SIDE_EFFECTS.has(type) ? operationEffect(type, settingOf(node)) : undefined;
  if (!effect?.does) return undefined;
  const isWritten = effect.keys && valueAt(node.parameters, effect.keys) !== undefined;
  return {
    kind: 'act',
    action: effect.action,
    does: effect.does,
    keys: isWritten ? ['parameters', ...effect.keys] : TYPE,
  };
}

/** The effect of a type that has no operations. */
const effectOfType = fact((known: KnownType): Effect | undefined => {
  const { type, description } = known;
  if (description.trigger) return { kind: 'none', does: 'starts the workflow', keys: TYPE };
  const isChosen = !TYPE_EFFECTS.has(type) && byName(description.parameters).has(selectorOf(known));
  const effect = isChosen ? undefined : operationEffect(type, () => undefined);
  return (
    effect && { kind: effect.kind, action: effect.action, does: `uses ${description.label}`, keys: TYPE }
  );
});

function chosenEffect(node: WorkflowNode, known: KnownType): Effect {
  const name = selectorOf(known);
  const keys = own(node.parameters, name) === undefined ? TYPE : ['parameters', name];
  const declaration = declarationIn(topLevel(node)!, name);
  const operation = parameter(node, name);
  const offered = typeof operation === 'string' && (declaration?.options?.includes(operation) ?? true);
  const effect = offered ? operationEffect(known.type, settingOf(node)) : undefined;
  const label = `${known.description.label} (${operationOf(node) ?? 'no operation'})`;
  if (!effect)
    return { kind: 'unknown', does: `uses an operation that flowlatch does not know, ${label}`, keys };
  return { kind: effect.kind, action: effect.action, does: `uses ${label}`, keys };
}
