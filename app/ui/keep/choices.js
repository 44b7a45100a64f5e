/** Left-out messages, chosen versions and reading places: the page's state, mirrored in the library. */

import { ask } from "../python.js";
import { ownChoice, state, update } from "../state.js";

/** @typedef {Pick<typeof state, "choices" | "places">} Mirrored */

/** @returns {Mirrored} */
const nothing = () => ({ choices: new Map(), places: new Map() });
/** What the library is known to hold. */
let sent = nothing();

export const areChoicesSent = () => sent.choices === state.choices && sent.places === state.places;

export function choicesLost() {
  sent = nothing();
}

/**
 * @template T
 * @param {ReadonlyMap<string, T>} now
 * @param {ReadonlyMap<string, T>} before
 */
const changes = (now, before) => [...now].filter(([key, one]) => before.get(key) !== one);

export async function sendChoices() {
  const { choices, places } = state;
  const news = {
    choices: Object.fromEntries(changes(choices, sent.choices).map(([key, one]) => [key, ownChoice(one)])),
    places: Object.fromEntries(changes(places, sent.places)),
  };
  if (Object.keys({ ...news.choices, ...news.places }).length) await ask("choose", news);
  sent = { choices, places };
}

export async function takeInChoices() {
  const before = { ...state };
  const held = await ask("chosen", {});
  if (!held.length) return;
  const [choices, places] = [new Map(state.choices), new Map(state.places)];
  for (const { key, place, ...choice } of held) {
    // What the person has just changed is newer than the library's.
    const own = choices.get(key);
    if (!own || (own === sent.choices.get(key) && own === before.choices.get(key)))
      choices.set(key, { ...ownChoice(own ?? {}), ...choice });
    if (place && !places.has(key)) places.set(key, place);
  }
  if (areChoicesSent() || !(state.choices.size + state.places.size)) sent = { choices, places };
  update({ choices, places });
}
