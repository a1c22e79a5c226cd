import { UserError } from '../common/user-error.ts';
import { checkApart, environmentsIn, type Environment } from '../project/environments.ts';
import { CONFIG_FILE, type Settings } from '../project/settings.ts';
import { connect, instanceUrl, type Api } from './api.ts';

/** An environment, and the way to its instance. */
export interface Target {
  readonly api: Api;
  /** Empty without --env. */
  readonly environment: Environment;
  /** The other environments of the same instance. */
  readonly others: readonly Pick<Target, 'environment' | 'key'>[];
  /** Its `instance` in the record. The environment's name is no part of it, so that it can change. */
  readonly key: string;
}

export interface TargetChoice {
  readonly env?: string;
  readonly allowHttp?: boolean;
}

export function targetOf({ env, allowHttp }: TargetChoice, settings: Settings): Target {
  const all = environmentsIn(settings.config);
  const environment = env === undefined ? {} : chosenAmong(all, env, settings);
  const keyName = environment.keyVariable ?? 'N8N_API_KEY';
  const api = connect({
    url: environment.url ?? process.env.N8N_URL,
    urlName: urlNameOf(environment),
    key: process.env[keyName],
    keyName,
    allowHttp,
  });
  const neighbours = all.filter((other) => other !== environment && urlOf(other) === api.url);
  if (env === undefined && neighbours.length > 0)
    throw new UserError(
      `N8N_URL is the address of an environment in ${settings.configPath}: add ${neighbours.map(({ name }) => `--env ${name}`).join(' or ')}`,
    );
  for (const neighbour of neighbours) checkApart(environment, neighbour);
  const others = neighbours.map((other) => ({ environment: other, key: keyOf(api.url, other) }));
  return { api, environment, others, key: keyOf(api.url, environment) };
}

function keyOf(url: string, { prefix }: Environment): string {
  return prefix ? `${url}#${prefix}` : url;
}

export function isKeyOf(key: string, environment: Environment): boolean {
  return key === keyOf(urlOf(environment), environment);
}

function urlOf(environment: Environment): string {
  return instanceUrl({ url: environment.url, urlName: urlNameOf(environment), allowHttp: true });
}

function urlNameOf({ name }: Environment): string {
  return name === undefined ? 'N8N_URL' : `the "url" of ${name}`;
}

function chosenAmong(all: readonly Environment[], name: string, settings: Settings): Environment {
  const { configPath = CONFIG_FILE, untrusted } = settings;
  const chosen = all.find((environment) => environment.name === name);
  if (!chosen) {
    const names = all.map((environment) => environment.name).join(', ');
    throw new UserError(
      `${configPath} has no environment "${name}": ${names ? `choose from ${names}` : 'add it under "environments"'}`,
    );
  }
  // A config that came with a download could name any variable, and send it to any address.
  if (untrusted.includes(configPath))
    throw new UserError(
      `${configPath} would have ${chosen.keyVariable} sent to ${chosen.url}. If it is yours, run the project's own copy (npx flowlatch), or add --trust`,
    );
  return chosen;
}
