import { UserError } from '../../common/user-error.ts';
import { LANGCHAIN } from '../../export/workflow.ts';
import { builtInTypes, lookUp } from '../../nodes/catalog/catalog.ts';
import { declarationIn, isDisplayed, levelOf } from '../../nodes/catalog/parameters.ts';
import { keyOf } from '../parameters/type-key.ts';
import type { NodeSettings } from '../settings.ts';
import type { Definition } from '../step.ts';
import { anyNode, type TypeKey } from './any.ts';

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

export function providerOf({ type }: Definition): string | undefined {
  return type.startsWith(CHAT_MODEL) ? type.slice(CHAT_MODEL.length) : undefined;
}

/** A provider's chat model, with its name in the editor and the settings that go with it. */
export function chatModelNode(
  provider: Provider,
  model: string,
  credential: string | undefined,
  options: object,
): { label: string; definition: Definition; settings: NodeSettings } {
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
  return { label, definition, settings: { ...settings, untypedParameters } };
}
