// Writes a live world's edits to the address.

import { navigateTo, readAddress } from "#atlas/address.js";
import { formatWorldHash } from "#explorer/world-address.js";

/** @import { EditRequest, WorldSpec } from "#explorer/types.d.ts" */

/** Browsers ignore or refuse history changes at a slider's rate, so one is written at rest. */
const SLIDER_DELAY_MILLISECONDS = 250;

export class AddressWriter {
  /** @type {{ timeoutId: number, replace?: boolean } | undefined} */
  #pending;

  /**
   * @param {WorldSpec} spec
   * @param {EditRequest} [request] The edit that gave `spec`.
   */
  write(spec, request) {
    const { replace } = (request?.slider && this.#pending) || request || {};
    const navigate = () => {
      this.cancel();
      navigateTo(formatWorldHash(spec, readAddress()), { replace });
    };
    if (!request?.slider) return navigate();
    this.cancel();
    this.#pending = { timeoutId: setTimeout(navigate, SLIDER_DELAY_MILLISECONDS), replace };
  }

  cancel() {
    clearTimeout(this.#pending?.timeoutId);
    this.#pending = undefined;
  }
}
