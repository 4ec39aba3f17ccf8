// The WebSocket of a live world. Edits go one at a time, and frames come only when requested.

import { splitPacket } from "#explorer/packet.js";

/** @import { Command, EditRequest, Message } from "#explorer/types.d.ts" */
/**
 * @typedef {object} Listener
 * @property {(message: Message, body: ArrayBuffer, request?: EditRequest) => void} onMessage
 *   `request` is the edit that the message answers.
 * @property {(reason: string) => void} onClose
 */

/** The second frame is shown while the server is late, as it is when it measures a large world. */
const MAX_FRAMES_AHEAD = 2;

export class Connection {
  #socket;
  /** @type {Command[]} The commands sent before the socket opened. */
  #backlog = [];
  /** @type {EditRequest[]} The first has been sent. */
  #edits = [];
  #frameRequestCount = 0;

  /**
   * @param {WebSocket} socket
   * @param {Listener} listener
   */
  constructor(socket, listener) {
    this.#socket = socket;
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      for (const command of this.#backlog.splice(0)) this.send(command);
    };
    socket.onclose = ({ reason }) => listener.onClose(reason);
    socket.onmessage = ({ data }) => {
      /** @type {{ header: Message, body: ArrayBuffer }} */
      const { header, body } =
        typeof data === "string"
          ? { header: JSON.parse(data), body: new ArrayBuffer(0) }
          : splitPacket(data);
      if (header.type === "frame") this.#frameRequestCount--;
      const request = ["world", "refused"].includes(header.type) ? this.#edits.shift() : undefined;
      if (request && this.#edits.length) this.send({ type: "edit", edit: this.#edits[0].edit });
      listener.onMessage(header, body, request);
    };
  }

  /** @param {Command} command */
  send(command) {
    if (this.#socket.readyState === WebSocket.CONNECTING) this.#backlog.push(command);
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(command));
  }

  /**
   * A slider's value replaces an earlier one of its own that is still waiting.
   * @param {EditRequest} request
   */
  sendEdit(request) {
    const waiting = this.#edits.slice(1).at(-1);
    if (waiting && request.slider && request.slider === waiting.slider) waiting.edit = request.edit;
    else if (this.#edits.push(request) === 1) this.send({ type: "edit", edit: request.edit });
  }

  get hasPendingEdits() {
    return this.#edits.length > 0;
  }

  /**
   * Requests as many frames as may be ahead of the display.
   * @param {number} unpaintedCount The frames that have arrived and are not yet painted.
   */
  requestFrames(unpaintedCount) {
    for (; this.#frameRequestCount + unpaintedCount < MAX_FRAMES_AHEAD; this.#frameRequestCount++) {
      this.send({ type: "request-frame" });
    }
  }

  /** Closes the socket, which frees the world, without telling the listener. */
  close() {
    const socket = this.#socket;
    socket.onclose = socket.onmessage = null;
    // Closing a socket that is still connecting logs an error.
    if (socket.readyState === WebSocket.CONNECTING) socket.onopen = () => socket.close();
    else socket.close();
  }
}
