import assert from "node:assert/strict";
import { test } from "node:test";
import { AddressWriter } from "#explorer/address-writer.js";
import { Connection } from "#explorer/connection.js";
import { decodeFrame, splitPacket } from "#explorer/packet.js";

function createConnection() {
  const sent = [];
  const socket = { readyState: WebSocket.OPEN, send: (text) => sent.push(JSON.parse(text)) };
  const receive = (type) => socket.onmessage({ data: JSON.stringify({ type }) });
  return { connection: new Connection(socket, { onMessage() {} }), sent, receive };
}

test("edits go one at a time, and only a slider's latest value waits", () => {
  const { connection, sent, receive } = createConnection();
  for (const edit of [1, 2, 3]) connection.sendEdit({ edit, slider: "friction" });
  for (const edit of [4, 5]) connection.sendEdit({ edit });
  assert.equal(sent.length, 1);
  for (const type of ["world", "label", "refused", "world", "world"]) receive(type);
  assert.deepEqual(
    sent.map(({ edit }) => edit),
    [1, 3, 4, 5],
  );
  assert.equal(connection.hasPendingEdits, false);
});

test("at most two frames are ahead of the display, requested or received", () => {
  const { connection, sent, receive } = createConnection();
  for (let index = 0; index < 5; index++) connection.requestFrames(0);
  receive("frame");
  connection.requestFrames(1);
  assert.equal(sent.length, 2);
  connection.requestFrames(0);
  assert.equal(sent.length, 3);
});

test("a packet of 3-D discs has coordinates, then bonds, then colours", async () => {
  const content = { kind: "discs", count: 2, bondCount: 1 };
  const text = JSON.stringify({ size: [9, 9, 9], content }).padEnd(100);
  const arrays = [Float32Array.of(1, 2, 3, 4, 5, 6), Uint32Array.of(0, 1), Uint8Array.of(7, 8)];
  const packet = await new Blob([Uint32Array.of(100), text, ...arrays]).arrayBuffer();
  const { header, body } = splitPacket(packet);
  const { positions, bonds, colours } = decodeFrame(header, body);
  assert.deepEqual([positions, bonds, colours], arrays);
});

test("a drag of a slider adds one entry to the history, once it rests", (context) => {
  const hashes = [];
  Object.assign(globalThis, {
    location: { hash: "" },
    history: { pushState: (_state, _title, hash) => hashes.push(hash) },
    HashChangeEvent: Event,
    dispatchEvent() {},
  });
  context.mock.timers.enable({ apis: ["setTimeout"] });
  const writer = new AddressWriter();
  for (let index = 0; index < 600; index++) {
    writer.write({ rule: `n4r${index}` }, { slider: "weight", replace: index > 0 });
    context.mock.timers.tick(16);
  }
  context.mock.timers.tick(1000);
  assert.deepEqual(hashes, ["#watch=n4r599"]);
});
