// The Node.js adapter, with two faults in what its client writes on TCP.

import { Socket } from 'node:net';

const PREFIX_BYTES = 4;
const SPOILT_OFFSET = 202;

const { write } = Socket.prototype;
Socket.prototype.write = function (frame, ...rest) {
  if (Buffer.isBuffer(frame)) {
    if (frame.length > PREFIX_BYTES + SPOILT_OFFSET) frame[PREFIX_BYTES + SPOILT_OFFSET] = 0xff;
    else if (frame.includes('key-1')) frame.writeUInt32BE(frame.length - PREFIX_BYTES);
  }
  return write.call(this, frame, ...rest);
};

await import('../../adapter/node.js');
