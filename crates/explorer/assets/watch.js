// The page of a live world. The address holds its rule and settings, and follows each edit.

import { changeAddress, readAddress } from "#atlas/address.js";
import {
  copyText,
  createElement,
  getElement,
  isInside,
  isReservedKey,
  prefersReducedMotion,
  showMessage,
} from "#atlas/dom.js";
import { formatNumber } from "#atlas/format.js";
import { Viewport } from "#atlas/viewport.js";
import { AddressWriter } from "#explorer/address-writer.js";
import { Charts } from "#explorer/charts.js";
import { Connection } from "#explorer/connection.js";
import { setUpGestures } from "#explorer/gestures.js";
import { MatrixEditor } from "#explorer/matrix-editor.js";
import { decodeFrame } from "#explorer/packet.js";
import { TrailHistory } from "#explorer/series.js";
import { SettingsForm } from "#explorer/settings-form.js";
import { formatWorldHash, parseWorldAddress } from "#explorer/world-address.js";

/** @import { Frame, Palette } from "#atlas/types.d.ts" */
/** @import { Command, Description, EditRequest, FrameHeader, Message } from "#explorer/types.d.ts" */

/** The sixtieths of a second, at normal speed, between the positions of a trail. */
const TRAIL_INTERVAL = 2;

export class WatchPage {
  #viewport;
  #matrixEditor;
  #settingsForm;
  #charts = new Charts();
  #trails = new TrailHistory(0);
  #ruleBox = getElement("rule-text", HTMLTextAreaElement);
  #speedMenu = getElement("live-speed", HTMLSelectElement);
  #colouringMenu = getElement("colouring", HTMLSelectElement);
  #addressWriter = new AddressWriter();
  /** @type {Connection | undefined} */
  #connection;
  /** @type {Description | undefined} */
  #description;
  /** @type {FrameHeader | undefined} The latest. */
  #header;
  /** @type {{ header: FrameHeader, frame: Frame }[]} The oldest first. */
  #unpainted = [];
  #isPaintScheduled = false;

  /** @param {Palette} palette */
  constructor(palette) {
    const sendEdit = (/** @type {EditRequest} */ request) => this.#connection?.sendEdit(request);
    this.#viewport = new Viewport(getElement("live-world", HTMLCanvasElement), palette);
    this.#matrixEditor = new MatrixEditor(palette, sendEdit);
    this.#settingsForm = new SettingsForm(sendEdit);
    setUpGestures(this.#viewport);
    this.#setUpRuleForm(sendEdit);
    this.#setUpTransport(sendEdit);
    for (const format of /** @type {const} */ (["state", "gif"])) {
      getElement(`save-${format}`).onclick = () => {
        showMessage("save-status", "Making the file…");
        this.#send({ type: "export", format });
      };
    }
    getElement("show-command").onclick = () => this.#send({ type: "get-replay" });
    getElement("live-copy").onclick = () =>
      copyText(getElement("live-command"), getElement("live-copy"));
    getElement("reconnect").onclick = () => this.render();
  }

  /** Opens the world in the address, or changes the open one to match it. */
  render() {
    this.#addressWriter.cancel();
    const address = readAddress();
    const spec = parseWorldAddress(address);
    this.#connection ??= this.#connect();
    this.#speedMenu.value = address.get("speed") ?? "1";
    if (this.#speedMenu.selectedIndex < 0) this.#speedMenu.value = "1";
    this.#send({ type: "set-speed", factor: Number(this.#speedMenu.value) });
    const showsLineages = address.get("colouring") === "lineage";
    this.#colouringMenu.value = showsLineages ? "lineage" : "";
    this.#send({ type: "set-colouring", showsLineages });
    if (!this.#description) this.#ruleBox.value = spec.rule;
    if (!this.#description || formatWorldHash(spec) !== formatWorldHash(this.#description.spec)) {
      this.#connection.sendEdit({ edit: { kind: "open", spec }, replace: true });
    }
  }

  /** Frees the world, for when another page takes over. */
  suspend() {
    this.#addressWriter.cancel();
    this.#connection?.close();
    this.#connection = this.#description = this.#header = undefined;
    this.#unpainted = [];
  }

  #connect() {
    this.#viewport.show(undefined);
    this.#showConnection("");
    showMessage("watch-error", "");
    getElement("watch").dataset.state = "empty";
    delete this.#viewport.canvas.dataset.step;
    return new Connection(new WebSocket(`ws://${location.host}/live`), {
      onMessage: (message, body, request) => this.#handleMessage(message, body, request),
      onClose: (reason) => {
        this.suspend();
        this.#showConnection(
          reason
            ? `The server closed this world: ${reason}.`
            : "The connection to the server is lost.",
        );
      },
    });
  }

  /** @param {string} problem */
  #showConnection(problem) {
    getElement("connection-problem").textContent = problem;
    getElement("connection-lost").hidden = !problem;
    getElement("watch-body").inert = Boolean(problem);
  }

  /** @param {Command} command */
  #send(command) {
    this.#connection?.send(command);
  }

  /** @param {(request: EditRequest) => void} sendEdit */
  #setUpRuleForm(sendEdit) {
    const [form, box] = [getElement("rule-form", HTMLFormElement), this.#ruleBox];
    form.onsubmit = (event) => {
      event.preventDefault();
      const signs = getElement("signs", HTMLSelectElement).value;
      sendEdit({ edit: { kind: "text", text: box.value, signs } });
    };
    box.oninput = () => {
      getElement("signs-control").hidden = !/[\n[]/.test(box.value.trim());
    };
    box.onkeydown = (event) => {
      if (event.key !== "Enter" || event.shiftKey) return;
      event.preventDefault();
      form.requestSubmit();
    };
  }

  /** @param {(request: EditRequest) => void} sendEdit */
  #setUpTransport(sendEdit) {
    /** @type {Record<string, () => void>} */
    const actions = {
      " ": () => this.#send({ type: this.#header?.isRunning ? "pause" : "play" }),
      ".": () => this.#send({ type: "step" }),
      r: () => sendEdit({ edit: { kind: "restart" } }),
    };
    getElement("live-play").onclick = actions[" "];
    getElement("live-step").onclick = actions["."];
    getElement("restart").onclick = actions.r;
    document.addEventListener("keydown", (event) => {
      const isButtonPress = event.key === " " && isInside(event.target, "button, summary");
      if (!this.#description || isReservedKey(event) || isButtonPress) return;
      if (!Object.hasOwn(actions, event.key)) return;
      event.preventDefault();
      actions[event.key]();
    });
    this.#speedMenu.onchange = () => {
      const { value } = this.#speedMenu;
      changeAddress({ speed: value === "1" ? "" : value }, { replace: true });
    };
    this.#colouringMenu.onchange = () =>
      changeAddress({ colouring: this.#colouringMenu.value }, { replace: true });
    getElement("run-to-form").onsubmit = (event) => {
      event.preventDefault();
      showMessage("watch-error", "");
      this.#send({ type: "run-to", step: getElement("run-to", HTMLInputElement).valueAsNumber });
    };
  }

  /**
   * @param {Message} message
   * @param {ArrayBuffer} body
   * @param {EditRequest} [request]
   */
  #handleMessage(message, body, request) {
    switch (message.type) {
      case "world":
        return this.#showWorld(message.description, message.hasRestarted, request);
      case "frame":
        this.#header = message;
        this.#unpainted.push({
          header: message,
          frame: this.#trails.addFrame(decodeFrame(message, body), message.step),
        });
        this.#charts.addSamples(message.samples);
        return this.#schedulePaint();
      case "label":
        return this.#charts.addLabel(message.label);
      case "command":
        getElement("live-command").textContent = message.text;
        getElement("live-copy").textContent = "Copy";
        getElement("live-command-box").hidden = false;
        return;
      case "file":
        return downloadFile(message.name, body);
      case "refused":
        // Typed text stays for correction, and the other controls return to the running world.
        if (this.#description) this.#settingsForm.show(this.#description);
        return showMessage("watch-error", message.message);
      case "error":
        showMessage("save-status", "");
        return showMessage("watch-error", message.message);
    }
  }

  /**
   * @param {Description} description
   * @param {boolean} hasRestarted
   * @param {EditRequest} [request]
   */
  #showWorld(description, hasRestarted, request) {
    const { spec, name, defaultSpeed, isEcosystem, ecosystemRule } = description;
    if (!this.#description && !prefersReducedMotion()) this.#send({ type: "play" });
    // An edit does not wait behind the frames that precede it.
    this.#unpainted = [];
    this.#connection?.requestFrames(this.#unpainted.length);
    this.#description = description;
    if (hasRestarted) {
      this.#charts.reset(description.columns);
      this.#trails = new TrailHistory(TRAIL_INTERVAL * defaultSpeed);
    } else {
      this.#charts.addEdit(this.#header?.step ?? 0);
    }
    document.title = `${name || spec.rule} · rulespace explorer`;
    getElement("watch").dataset.state = isEcosystem ? "ecosystem" : "world";
    getElement("rule-caption").textContent = [name, spec.specimen].filter(Boolean).join(", ");
    Object.assign(getElement("evolve"), {
      hidden: !ecosystemRule,
      href: formatWorldHash({ rule: ecosystemRule, seed: spec.seed }, readAddress()),
    });
    this.#ruleBox.value = spec.rule;
    for (const id of ["signs-control", "live-command-box", "watch-error"])
      getElement(id).hidden = true;
    showMessage("remark", description.remark);
    this.#matrixEditor.show(description.matrix);
    this.#settingsForm.show(description);
    // While the Back button is ahead of the server, the address is the newer of the two.
    if (request?.edit.kind !== "open" || !this.#connection?.hasPendingEdits) {
      this.#addressWriter.write(spec, request);
    }
  }

  /** Paints a frame and requests another, once for each refresh of the display. */
  #schedulePaint() {
    if (this.#isPaintScheduled) return;
    this.#isPaintScheduled = true;
    requestAnimationFrame(() => {
      const [next, viewport] = [this.#unpainted.shift(), this.#viewport];
      this.#isPaintScheduled = false;
      this.#connection?.requestFrames(this.#unpainted.length);
      if (this.#unpainted.length) this.#schedulePaint();
      if (!next) return;
      const { frame, header } = next;
      const { dataset } = viewport.canvas;
      if (dataset.size !== `${frame.size}` || !dataset.step) viewport.fitWorld(frame.size);
      viewport.show(frame);
      Object.assign(dataset, { size: `${frame.size}`, step: header.step });
      getElement("live-clock").textContent = `step ${formatNumber(header.step)}`;
      const action = header.isRunning ? "Pause" : "Play";
      if (getElement("live-play").textContent !== action)
        getElement("live-play").textContent = action;
    });
  }
}

/**
 * @param {string} name
 * @param {ArrayBuffer} bytes
 */
function downloadFile(name, bytes) {
  const href = URL.createObjectURL(new Blob([bytes]));
  createElement("a", { href, download: name }).click();
  // The browser may start to read it only after this task.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  showMessage("save-status", `Downloaded ${name}.`);
}
