/** What the parts of the page share, and how they hear that it has changed. None of it is stored. */

/**
 * @import {Choice, Search} from "./protocol.js"
 * @typedef {{key: string, choice: Choice}} Part One conversation, or some of it.
 */

/** The list follows each keystroke. Costlier views wait until typing has paused for this long. */
export const TYPING_PAUSE_MILLISECONDS = 300;

/**
 * @param {() => void} action
 * @returns {() => void} Runs it once it has not been called for a typing pause.
 */
export function afterPause(action) {
  let timer = 0;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, TYPING_PAUSE_MILLISECONDS);
  };
}

/** @type {Readonly<Omit<Search, "sort" | "best">>} */
export const UNFILTERED = {
  text: "",
  platform: "",
  model: "",
  project: "",
  tag: "",
  since: "",
  until: "",
  active: false,
  starred: false,
  has_pictures: false,
  has_code: false,
  private: false,
};

const initial = () => ({
  /** True from the moment files are given until all are read. */
  reading: false,
  exporting: false,
  /** Goes up whenever the library has changed. */
  revision: 0,
  /** @type {Search} */
  query: { ...UNFILTERED, sort: "newest", best: true },
  /** What the list shows; `matched` counts near matches only if ticked; `complete` if it was made after reading ended. */
  listed: { total: 0, private: 0, matched: 0, filtered: false, complete: false },
  /** @type {ReadonlySet<string>} */
  ticked: new Set(),
  /** @type {string | null} The conversation in the preview. */
  open: null,
  /** How many of its messages an export would hold. */
  included: 0,
  /** @type {ReadonlyMap<string, Choice>} */
  choices: new Map(),
  /** @type {ReadonlyMap<string, string>} For each conversation, the message at which reading stopped. */
  places: new Map(),
  /** Goes up whenever redaction's numbers start again. */
  numbering: 0,
  /** The revision of settings.js. */
  settings: 0,
  /** The language whose catalogue is in use. */
  language: "",
});

/** @typedef {ReturnType<typeof initial>} State */

/** @type {Readonly<State>} */
export const state = initial();

/** @type {[(keyof State)[], () => void][]} */
const watchers = [];

/**
 * @param {(keyof State)[]} names
 * @param {() => void} react
 */
export function watch(names, react) {
  watchers.push([names, react]);
}

/** @param {Partial<State>} changes */
export function update(changes) {
  const before = { ...state };
  Object.assign(state, changes);
  const changed = { ...state };
  for (const [names, react] of watchers) if (names.some((name) => before[name] !== changed[name])) react();
}

/** @param {Partial<Search>} changes */
export function refine(changes) {
  update({ query: { ...state.query, ...changes } });
}

export const libraryChanged = () => update({ revision: state.revision + 1 });

/** @type {(key: string, choice: Choice) => void} */
const setChoice = (key, choice) => update({ choices: new Map(state.choices).set(key, choice) });

/**
 * @param {string} key
 * @param {Choice} changes
 */
export function choose(key, changes) {
  setChoice(key, { ...state.choices.get(key), ...changes });
}

/** @type {WeakMap<Choice, Choice>} For a version that is only looked at, the choice that it stands in for. */
const setAside = new WeakMap();

/** @param {Choice} choice */
export const ownChoice = (choice) => setAside.get(choice) ?? choice;

/**
 * It is shown and exported like a chosen one, but never stored.
 * @param {string} key
 * @param {Choice["leaf"]} leaf
 */
export function lookAtVersion(key, leaf) {
  const own = ownChoice(chosen(key).choice);
  const looking = { ...own, leaf };
  setAside.set(looking, own);
  setChoice(key, looking);
}

/** @param {string} key */
export function stopLooking(key) {
  const own = setAside.get(chosen(key).choice);
  if (own) setChoice(key, own);
}

/**
 * A conversation as the person has chosen to have it.
 * @param {string} key
 * @returns {Part}
 */
export function chosen(key) {
  return { key, choice: state.choices.get(key) ?? {} };
}

export const allChoices = () => Object.fromEntries(state.choices);

/** How many conversations Export would take. */
export const exportCount = () => state.ticked.size || state.listed.matched;

/** @param {string[]} keys Of conversations that have left the library. */
export function letGo(keys) {
  const gone = new Set(keys);
  const ticked = new Set([...state.ticked].filter((key) => !gone.has(key)));
  update({ ticked, open: gone.has(state.open ?? "") ? null : state.open });
}

/** Forgets all that refers to the library's conversations. */
export function forget() {
  const { query, listed, ticked, open, choices, places } = initial();
  update({ query, listed, ticked, open, choices, places });
}
