// The memories of agents.
import { parameter } from '../catalog/parameters.ts';
import { ai } from '../decoding/decoder.ts';
import { fixedText } from '../decoding/field-paths.ts';
import type { Unfilled } from '../description.ts';

const MEMORIES = `memoryBufferWindow memoryMongoDbChat memoryMotorhead memoryPostgresChat memoryRedisChat memoryXata
  memoryZep`;

const NO_KEY: Unfilled = {
  keys: ['sessionKey'],
  problem: 'has no Key, so it stops the run',
  remedy: "open the node and set Key to what tells one conversation from another, such as the chat's id",
};

export default ai(MEMORIES, (node) => {
  const source = parameter(node, 'sessionIdType');
  if (source === 'fromInput') return { memory: { key: undefined } };
  // The first versions have no choice of source, and some have another name for the key.
  const key = !source && parameter(node, 'sessionId') !== undefined ? 'sessionId' : 'sessionKey';
  return { memory: { key }, unfilled: source && fixedText(parameter(node, key)) === '' ? NO_KEY : undefined };
});
