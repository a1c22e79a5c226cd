// Takes the place of Node's hashes, with the libraries that n8n's package has for its own.
import { Unsupported } from '../../run/stops.ts';
import { Buffer, fromN8n } from './installed.ts';

type Sha = new (
  variant: string,
  input: string,
  options: object,
) => { update(data: string): unknown; getHash(format: string): string };

function hashOf(algorithm: string, data: string, key?: Buffer): string {
  const [, family, bits] = /^(sha3?)-?(1|224|256|384|512)$/i.exec(algorithm) ?? [];
  if (/^md5$/i.test(algorithm) && !key)
    return (fromN8n('md5') as (bytes: number[]) => string)([...Buffer.from(data, 'latin1')]);
  if (!family) throw new Unsupported(`the hash ${algorithm} in a browser`);
  const options = key ? { hmacKey: { value: key.toString('hex'), format: 'HEX' } } : {};
  const sha = new (fromN8n('jssha') as Sha)(`${family.toUpperCase()}-${bits}`, 'BYTES', options);
  sha.update(data);
  return sha.getHash('HEX');
}

export const createHmac = (algorithm: string, key?: Buffer): object => ({
  update: (data: string) => ({ digest: () => hashOf(algorithm, data, key) }),
});

export const createHash = (algorithm: string): object => createHmac(algorithm);
