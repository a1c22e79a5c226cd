import { recordShape } from './contract/contract.ts';
import { contract, type ZodSchema } from './contract/zod.ts';
import { append, NOTHING } from './flow.ts';
import {
  anyNode,
  type Fixed,
  type WithCredentials,
  type ParametersOf,
  type UntypedType,
} from './nodes/any.ts';
import { chatModelNode, providerOf, type Provider } from './nodes/chat-model.ts';
import { givesJson } from './nodes/json-mode.ts';
import { parserNode } from './nodes/parser.ts';
import { checkKeys } from './options.ts';
import type { SubNodeSlots } from './parameters/nodes.generated.ts';
import type { NodeSettings, Parser, Slot, SubNode } from './settings.ts';
import type { Definition } from './step.ts';
import type { Dynamic, Ran, Untyped } from './types.ts';

/** A model, tool, memory, parser or the like, to attach to other nodes in their settings. */
export function subNode<Type extends keyof SubNodeSlots | UntypedType>(
  name: string,
  type: Type,
  parameters?: Fixed<ParametersOf<Type, Dynamic<Untyped, Ran<string, Untyped>>>>,
  settings: WithCredentials<NodeSettings, Type> = {},
): SubNode<Type extends keyof SubNodeSlots ? SubNodeSlots[Type] : Slot> {
  return attachable(
    name,
    anyNode(type, parameters as object),
    parameters as object,
    settings as NodeSettings,
  );
}

/** Structured Output Parser. The agent or chain that has it as its `outputParser` gives the parsed reply in `output`. */
export function parser<Parsed extends object>(name: string, schema: ZodSchema<Parsed>): Parser<Parsed> {
  const fields = contract(schema);
  return { ...attachable(name, parserNode(fields), {}, {}), parses: recordShape(fields) } as Parser<Parsed>;
}

function attachable(
  name: string,
  definition: Definition,
  parameters: object | undefined,
  settings: NodeSettings,
): SubNode {
  const { trail } = append(NOTHING, { name, definition, settings, isSubNode: true });
  // A Model Selector hands on one of its own models.
  const selectsJson = [settings.model ?? []].flat().some((model) => model.givesJson);
  return {
    name,
    trail,
    provider: providerOf(definition),
    givesJson: selectsJson || givesJson(definition.type, { ...parameters, ...settings.untypedParameters }),
  };
}

export interface ChatModelOptions {
  /** The node's name. By default, the one that the editor gives it. */
  readonly name?: string;
  /** The name of a credential in n8n. Without one, it is chosen in the editor. */
  readonly credential?: string;
  /** The node's Options, such as `temperature`. */
  readonly options?: Readonly<Record<string, string | number | boolean>>;
}

/** Any provider's chat model in a line: `chatModel('Anthropic', 'claude-sonnet-4-5')`. */
export function chatModel(provider: Provider, model: string, given: ChatModelOptions = {}): SubNode<'model'> {
  checkKeys(given, ['name', 'credential', 'options'], 'chatModel() has no option');
  const { name, credential, options = {} } = given;
  const { label, definition, settings } = chatModelNode(provider, model, credential, options);
  return attachable(name ?? label, definition, { options }, settings);
}
