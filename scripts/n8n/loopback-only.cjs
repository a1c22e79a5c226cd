// Loaded into n8n before its own code. Its settings turn off the calls home that it has today; this refuses any other.
const { Socket } = require('node:net');

const LOOPBACK = new Set(['127.0.0.1', '::1', 'localhost']);
// oxlint-disable-next-line typescript/unbound-method -- it is applied to the socket below
const { connect } = Socket.prototype;

Socket.prototype.connect = function (...given) {
  const [target, second] = given.flat();
  const host = (typeof target === 'object' ? target.host : second) ?? 'localhost';
  if (typeof host !== 'string' || LOOPBACK.has(host)) return connect.apply(this, given);
  process.nextTick(() => this.destroy(new Error(`the test rig allows no connection to ${host}`)));
  return this;
};
