/** A stand-in chat widget. All that it does for the menu is to set `messages` and `busy`. */

const menu = /** @type {HTMLElement & {messages: object[], busy: boolean}} */ (
  document.querySelector("chatbinder-export")
);
const form = document.forms[0];

/**
 * @param {"user" | "assistant"} role
 * @param {string} content
 */
function add(role, content) {
  const id = `msg-${menu.messages.length + 1}`;
  menu.messages = [...menu.messages, { id, role, content, createdAt: new Date().toISOString() }];
  const bubble = Object.assign(document.createElement("p"), { className: role, textContent: content });
  document.getElementById("log")?.append(bubble);
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const question = String(new FormData(form).get("text"));
  form.reset();
  add("user", question);
  menu.busy = true;
  setTimeout(() => {
    add("assistant", `You asked: ${question}`);
    menu.busy = false;
  }, 1000);
});

add("user", "Are you open on Sundays?");
add("assistant", "Yes, from ten until four.");
