import type {
  IDisplayOptions,
  INodeInputConfiguration,
  INodeProperties,
  INodeTypeDescription,
} from 'n8n-workflow';
import type { Json } from '../../common/json.ts';
import { asDefault, defaultOf } from './description.ts';
import type { Conditions, Displayed, NodeDescription, Parameter, Port, Ports } from './description.ts';

/** Works out ports that a description gives as an expression. */
export type ResolvePorts = (description: INodeTypeDescription, side: 'inputs' | 'outputs') => Ports;

const DECORATIONS = new Set(['notice', 'callout', 'button', 'curlImport']);

/**
 * Keeps the facts of one of n8n's node descriptions, and none of its prose.
 * By default, ports that are an expression are left open, since the expression is someone else's code.
 */
export function condense(
  description: INodeTypeDescription,
  resolvePorts: ResolvePorts = () => ({ sets: [{ ports: [] }], open: true }),
): NodeDescription {
  const portsOf = (side: 'inputs' | 'outputs', labels?: string[]): Ports => {
    const listed = description[side];
    if (typeof listed === 'string') return resolvePorts(description, side);
    return { sets: [{ ports: listed.map((port, index) => toPort(port, labels?.[index])) }] };
  };
  return {
    versions: [description.version].flat(),
    label: description.displayName.trim(),
    trigger: flag(description.group.includes('trigger')),
    retired: flag(description.hidden),
    asTool: flag(description.usableAsTool),
    asApprovalTool: flag(description.properties.some(offersSendAndWait)),
    credentials: description.credentials?.map(({ name, required, displayOptions }) => ({
      name,
      required: flag(required),
      ...toDisplayed(displayOptions),
    })),
    inputs: portsOf('inputs', description.inputNames),
    outputs: portsOf('outputs', description.outputNames),
    parameters: toParameters(description.properties),
  };
}

export function toPort(port: string | Omit<INodeInputConfiguration, 'category'>, label?: string): Port {
  if (typeof port === 'string') return { kind: port, label: label || undefined };
  return {
    kind: port.type,
    label: port.displayName || label || undefined,
    required: flag(port.required),
    max: port.maxConnections,
  };
}

function offersSendAndWait({ name, options }: INodeProperties): boolean {
  return (
    name === 'operation' && !!options?.some((option) => 'value' in option && option.value === 'sendAndWait')
  );
}

function toParameters(properties: INodeProperties[]): Parameter[] {
  return properties.filter(({ type }) => !DECORATIONS.has(type)).map(toParameter);
}

function toParameter(property: INodeProperties): Parameter {
  const { name, type, required, typeOptions = {} } = property;
  const parameter: Parameter = {
    name,
    type: type === 'string' ? undefined : type,
    label: required ? property.displayName : undefined,
    required: flag(required),
    options: choicesOf(property),
    fields: fieldsOf(property),
    multiple: flag(typeOptions.multipleValues),
    literal: flag(property.noDataExpression),
    editor: typeOptions.editor,
    password: flag(typeOptions.password),
    ...toDisplayed(property.displayOptions),
  };
  if (JSON.stringify(property.default) !== JSON.stringify(defaultOf(parameter))) {
    parameter.default = asDefault(property.default as Json);
  }
  return parameter;
}

function choicesOf({
  type,
  options,
  modes,
  typeOptions,
  allowArbitraryValues,
}: INodeProperties): Parameter['options'] {
  if (type === 'resourceLocator') return modes?.map(({ name }) => name);
  if (type !== 'options' && type !== 'multiOptions') return undefined;
  if (allowArbitraryValues || typeOptions?.loadOptionsMethod || typeOptions?.loadOptions) return undefined;
  return options?.flatMap((option) => ('value' in option ? [option.value] : []));
}

function fieldsOf({ type, options = [] }: INodeProperties): Parameter[] | undefined {
  if (type !== 'collection' && type !== 'fixedCollection') return undefined;
  return options.flatMap((option) => {
    if ('values' in option)
      return [{ name: option.name, type: 'group', fields: toParameters(option.values) }];
    return 'type' in option ? toParameters([option]) : [];
  });
}

function toDisplayed(options: IDisplayOptions | undefined): Displayed {
  const toConditions = (written: object | undefined): Conditions | undefined =>
    written && Object.fromEntries(Object.entries(written).map(([key, values]) => [key, [values].flat()]));
  return { show: toConditions(options?.show), hide: toConditions(options?.hide) };
}

function flag(value: unknown): true | undefined {
  return value ? true : undefined;
}
