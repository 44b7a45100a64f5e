/** The progress bar of the long job in hand. */

import { byId } from "../dom.js";

/** @type {Job[]} Files may be added during an export; the bar shows the job that began first. */
const jobs = [];

export class Job {
  #controller = new AbortController();
  signal = this.#controller.signal;
  label = "";
  /** @type {number | null} */
  share = null;

  /** @param {string} label */
  constructor(label) {
    jobs.push(this);
    this.show(label);
  }

  /**
   * @param {string} label
   * @param {{done: number, total: number}} [progress]
   */
  show(label, progress) {
    this.label = label;
    this.share = progress?.total ? progress.done / progress.total : null;
    draw();
  }

  cancel() {
    this.#controller.abort();
  }

  end() {
    if (jobs.includes(this)) jobs.splice(jobs.indexOf(this), 1);
    draw();
  }
}

function draw() {
  const [job] = jobs;
  byId("progress").hidden = !job;
  if (!job) return;
  byId("cancel").onclick = () => job.cancel();
  byId("progress-label").textContent = job.label;
  const bar = byId("progress-bar", HTMLProgressElement);
  if (job.share === null) bar.removeAttribute("value");
  else bar.value = job.share;
}
