/** Where there are only projects or memories, the list shows them, until a conversation arrives. */

import { refine, state, watch } from "../state.js";

export function setUp() {
  let wasAlone = false;
  watch(["listed"], () => {
    const { total, complete } = state.listed;
    const isAlone = total > 0 && total === state.listed.private;
    if (isAlone === wasAlone || (isAlone && !complete)) return;
    wasAlone = isAlone;
    refine({ private: isAlone });
  });
}
