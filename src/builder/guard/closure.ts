import type * as Inspector from 'node:inspector';
import { createRequire } from 'node:module';
import { runInThisContext } from 'node:vm';

const SLOT = '__flowlatchClosure';

/**
 * The value that a name from outside a function has inside it. The language has no way to ask, so this asks V8's
 * inspector, within the process: it opens no port.
 */
export function variableOf(closure: object, name: string): unknown {
  // A test runner may give this module a global object other than the inspector's.
  const global = runInThisContext('globalThis') as Record<string, unknown>;
  const { Session } = createRequire(import.meta.url)('node:inspector') as typeof Inspector;
  const session = new Session();
  const post = <Answer>(method: string, parameters: object): Answer => {
    let answer: unknown;
    session.post(method, parameters, (_, result) => (answer = result));
    return answer as Answer;
  };
  const propertiesOf = ({
    objectId,
  }: Inspector.Runtime.RemoteObject): Inspector.Runtime.InternalPropertyDescriptor[] => {
    const { result, internalProperties = [] } = post<Inspector.Runtime.GetPropertiesReturnType>(
      'Runtime.getProperties',
      { objectId, ownProperties: true },
    );
    return [...result, ...internalProperties];
  };

  session.connect();
  global[SLOT] = closure;
  try {
    const { result } = post<Inspector.Runtime.EvaluateReturnType>('Runtime.evaluate', { expression: SLOT });
    const scopes = propertiesOf(result).find((property) => property.name === '[[Scopes]]')?.value;
    const answer = post<Inspector.Runtime.CallFunctionOnReturnType>('Runtime.callFunctionOn', {
      objectId: scopes?.objectId,
      functionDeclaration: `function () { ${SLOT} = Array.from(this, (scope) => scope.object); }`,
    });
    const found = answer && !answer.exceptionDetails ? (global[SLOT] as Record<string, unknown>[]) : [];
    return found.find((scope) => name in scope)?.[name];
  } finally {
    delete global[SLOT];
    session.disconnect();
  }
}
