/** What the menu's items do. Each resolves to the key of the sentence that tells the outcome. */

import { sharedEngine } from "./engine.js";

/** @typedef {{messages: unknown, lang: string}} Chat */

/** @type {Record<string, (chat: Chat) => Promise<string>>} */
export const ACTIONS = {
  copy: (chat) => copy(write("markdown", chat)),
  markdown: async (chat) => save(await write("markdown", chat), "md", "text/markdown"),
  json: async (chat) => save(await write("json", chat), "json", "application/json"),
};

/**
 * @param {"markdown" | "json"} format
 * @param {Chat} chat
 * @returns {Promise<string>}
 */
async function write(format, { messages, lang }) {
  // Taken at the click: by the time that Python is up, the host may be in the middle of another answer.
  // A reply that was cut off may end in half an emoji, which no file can hold.
  const text = JSON.stringify(messages, (_, value) =>
    typeof value === "string" ? value.toWellFormed() : value,
  );
  const params = format === "json" ? {} : { lang, now: Date.now() / 1000 };
  return (await sharedEngine()).call(`as_${format}`, { messages: text, ...params });
}

/** @param {Promise<string>} text */
async function copy(text) {
  const blob = text.then((ready) => new Blob([ready], { type: "text/plain" }));
  blob.catch(() => {});
  try {
    // Given a promise, the clipboard keeps the click's permission for as long as Python takes.
    await navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
    return "copied";
  } catch {
    await text;
    return "refused";
  }
}

/**
 * @param {string} text
 * @param {string} extension
 * @param {string} type
 */
function save(text, extension, type) {
  const now = new Date();
  const day = [now.getFullYear(), now.getMonth() + 1, now.getDate()].map((part) =>
    `${part}`.padStart(2, "0"),
  );
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: `${type};charset=utf-8` }));
  link.download = `chat-transcript-${day.join("-")}.${extension}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  return "saved";
}
