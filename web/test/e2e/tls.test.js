// The conformance suite speaks no TLS, so the reference server stands in.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, before, describe, test } from 'node:test';
import { cert, key, noOpenssl } from '../support/certificate.js';
import { next, playerIn } from '../support/players.js';
import { noJar, startServer } from '../support/processes.js';

describe('the Node.js client over TLS', { skip: noJar || noOpenssl, timeout: 120_000 }, () => {
  let server;
  before(async () => (server = await startServer(['--cert', cert, '--key', key])));
  after(() => server?.stop());

  const urlFor = (wire) => (wire === 'tcp' ? server.url : server.url.replace('tls:', 'wss:'));

  test('passes a large message between the three wires', async (t) => {
    const players = [];
    t.after(() => players.forEach((player) => player.close()));
    for (const wire of ['tcp', 'ws-binary', 'ws-json']) {
      players.push(await playerIn(urlFor(wire), wire, { code: '#MIXED' }, { wire, ca: readFileSync(cert) }));
    }
    for (const sender of players) {
      const data = { text: 'é'.repeat(50_000), from: sender.room.playerId };
      const arrivals = players.filter((player) => player !== sender).map((player) => next(player, 'message'));
      sender.room.emit('large', data);
      for (const arrival of arrivals) assert.deepEqual((await arrival).data, data);
    }
  });

  test('does not trust an unknown certificate', async () => {
    for (const wire of ['tcp', 'ws-json'])
      await assert.rejects(playerIn(urlFor(wire), 'ana', {}), /lost .*self-signed/);
  });
});
