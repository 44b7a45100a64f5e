/** The worker that draws diagrams; app/ui/engine/renderer.js starts it. The build bundles it, and fills in FONT. */

import mermaid from "mermaid";

/** @type {import("mermaid").FontTable} The widths of the documents' letters. */
const FONT = JSON.parse("{}");

/** @param {MessageEvent<string>} event */
self.onmessage = async ({ data }) => {
  const { source, config } = JSON.parse(data);
  try {
    mermaid.initialize({
      ...config,
      fontFamily: FONT.family,
      fontTables: [FONT],
      deterministic: true,
      output: { cssVariables: false },
    });
    self.postMessage((await mermaid.render("diagram", source)).svg);
  } catch (error) {
    const tooLarge = /** @type {{code?: string}} */ (error).code === "LIMIT";
    self.postMessage(tooLarge ? "diagram_too_large" : "diagram_failed");
  }
};
self.postMessage("ready");
