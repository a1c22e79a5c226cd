import { UserError } from '../common/user-error.ts';
import { LANGCHAIN } from '../export/workflow.ts';
import { builtInTypes, lookUp } from '../nodes/catalog/catalog.ts';
import { declarationIn, isDisplayed, levelOf } from '../nodes/catalog/parameters.ts';
import { append, NOTHING } from './flow.ts';
import { anyNode, type ParametersOf, type TypeKey, type UntypedType } from './nodes/any.ts';
import { givesJson } from './nodes/json-mode.ts';
import { checkKeys } from './options.ts';
import type { SubNodeSlots } from './parameters/nodes.generated.ts';
import { keyOf } from './parameters/type-key.ts';
import type { NodeSettings, Slot, SubNode } from './settings.ts';
import type { Definition } from './step.ts';
import type { Dynamic, Ran, Untyped } from './types.ts';

/** A model, tool, memory, parser or the like, to attach to other nodes in their settings. */
export function subNode<Type extends keyof SubNodeSlots | UntypedType>(
  name: string,
  type: Type,
  parameters?: NoInfer<ParametersOf<Type, Dynamic<Untyped, Ran<string, Untyped>>>>,
  settings: NodeSettings = {},
): SubNode<Type extends keyof SubNodeSlots ? SubNodeSlots[Type] : Slot> {
  return attachable(name, anyNode(type, parameters), parameters, settings);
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
    givesJson: selectsJson || givesJson({ ...parameters, ...settings.untypedParameters }),
  };
}

const CHAT_MODEL = `${LANGCHAIN}lmChat`;

type ProviderIn<Key> = Key extends `lmChat${infer Provider}@${string}` ? Provider : never;

export type Provider = ProviderIn<TypeKey>;

/**
 * OpenAI's 1.3 calls the Responses API, which many gateways that stand in for OpenAI lack.
 * The others have a version that only n8n 2.41 knows, and a template must build the same with a newer catalog.
 */
const VERSIONS: Partial<Record<Provider, number>> = {
  AlibabaCloud: 1,
  GoogleGemini: 1.1,
  Minimax: 1.1,
  OpenAi: 1.2,
};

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
  const known = lookUp(CHAT_MODEL + provider, VERSIONS[provider]);
  if (!known) {
    const providers = builtInTypes().filter((type) => type.startsWith(CHAT_MODEL));
    throw new UserError(
      `"${provider}" is no provider: choose from ${providers.join(', ').replaceAll(CHAT_MODEL, '')}`,
    );
  }
  const { label, credentials } = known.description;
  const level = levelOf(known, {});
  const field = declarationIn(level, 'model') ?? declarationIn(level, 'modelName')!;
  const value = field.type === 'resourceLocator' ? { __rl: true, mode: 'id', value: model } : model;
  const credentialType = credentials!.find((one) => isDisplayed(one, level))!.name;
  const settings = credential === undefined ? {} : { credentials: { [credentialType]: credential } };
  // Providers add models faster than the catalog lists them.
  const untypedParameters = { [field.name]: value };
  const definition = anyNode(keyOf(known.type, known.version)!, { options });
  return attachable(name ?? label, definition, { options }, { ...settings, untypedParameters });
}
