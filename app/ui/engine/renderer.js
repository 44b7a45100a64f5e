/**
 * Runs mermaid for Python, in a worker that has no DOM and can be ended in the middle of a drawing.
 * The page starts it, because in Firefox a worker that starts another now and then blocks for good.
 */

// Reading the script is no part of a drawing's time.
const START_SECONDS = 60;

/** Draws one diagram at a time. */
export class Renderer {
  #address = "";
  /** @type {Worker | null} */
  #worker = null;

  /**
   * @param {{source: string, config: object, seconds: number}} request
   * @param {() => Promise<ArrayBuffer | null>} loadScript
   * @param {AbortSignal} [signal]
   * @returns {Promise<string | null>} An SVG or the reason for none, and null where mermaid cannot run.
   */
  async draw({ seconds, ...diagram }, loadScript, signal) {
    if (!this.#address) {
      const script = await loadScript();
      if (!script) return null;
      this.#address ||= URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
    }
    signal?.throwIfAborted();
    if (!this.#worker) {
      this.#worker = new Worker(this.#address, { name: "diagrams" });
      if ((await this.#answer(this.#worker, START_SECONDS, signal)) !== "ready") return null;
    }
    this.#worker.postMessage(JSON.stringify(diagram));
    return this.#answer(this.#worker, seconds, signal);
  }

  /**
   * A worker that crashes, runs out of time or is no longer wanted is ended.
   * @param {Worker} worker
   * @param {number} seconds
   * @param {AbortSignal} [signal]
   * @returns {Promise<string>}
   */
  #answer(worker, seconds, signal) {
    const answered = new AbortController();
    return new Promise((resolve) => {
      /** @param {string} answer */
      const give = (answer) => {
        answered.abort();
        clearTimeout(timer);
        resolve(answer);
      };
      /** @param {string} reason */
      const fail = (reason) => {
        worker.terminate();
        this.#worker = null;
        give(reason);
      };
      const timer = setTimeout(fail, 1000 * seconds, "diagram_too_large");
      worker.onmessage = ({ data }) => give(data);
      worker.onerror = (event) => {
        event.preventDefault();
        fail("diagram_failed");
      };
      signal?.addEventListener("abort", () => fail("diagram_failed"), { signal: answered.signal });
    });
  }

  end() {
    this.#worker?.terminate();
    URL.revokeObjectURL(this.#address);
  }
}
