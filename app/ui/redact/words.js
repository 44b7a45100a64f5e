/** The person's own additions to redaction, and exceptions from it. */

import { ask } from "../python.js";
import { remember, settings } from "../settings.js";
import { state, update, watch } from "../state.js";

/** @param {string[]} words */
export function redactWords(words) {
  remember({
    redact: true,
    redact_words: [...new Set([...settings.redact_words, ...words])],
    spare: settings.spare.filter((value) => !words.includes(value)),
  });
}

let numbered = { choices: state.choices, words: "" };

// Numbers start again when values drop out, so that a gap tells nothing of what was left out.
watch(["choices", "settings"], () => {
  const words = JSON.stringify([settings.redact, settings.redact_words, settings.answers_only]);
  const [before, now] = [numbered, { choices: state.choices, words }];
  numbered = now;
  if (before.words === words && (before.choices === now.choices || !settings.redact)) return;
  ask("renumber", {}).catch(() => {});
  update({ numbering: state.numbering + 1 });
});

// What was spared came from these conversations, and must not let anything out of the next ones.
watch(["listed"], () => {
  if (!state.listed.total && !state.reading && settings.spare.length) remember({ spare: [] });
});
