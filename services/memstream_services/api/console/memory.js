// A memory that opens to its sources and its timeline, and can be corrected.

import { call, get, path } from "./api.js";
import { fill, h, words } from "./dom.js";
import { acting, button, confirmed, day, loader, notify, percent, tag } from "./parts.js";

const EVENTS = { said: "Said", repeated: "Said again", replaced: "Replaced", superseded: "Gave way to", edited: "Edited to", merged: "Merged" };

export const labels = (memory) => h("span.labels", tag(memory.type), tag("plain", memory.kind),
  memory.subject !== "user" && tag("plain", `about ${memory.subject}`),
  memory.status !== "active" && tag("warning", memory.status === "superseded" ? "replaced" : memory.status),
  memory.pinned && tag("warning", "pinned"), h("span.muted", when(memory)));

// No more exactly than it was said.
function when({ happened_on, happened_precision, valid_from }) {
  if (happened_precision === "year") return happened_on.slice(0, 4);
  if (happened_precision === "month") return happened_on.slice(0, 7);
  return day(happened_on ? `${happened_on}T12:00` : valid_from);
}

const source = (one) => h("li", words("blockquote", one.quote), h("small.muted.words", `${one.conversation_id} / ${one.turn_id}`));

const timeline = (events) => h("ol.timeline", events.map((one) =>
  h("li", h("span.muted", `${day(one.at)} · ${EVENTS[one.event] ?? one.event} `), one.text && words("span", one.text))));

/** `changed(true)` says that other memories may have changed too. */
export function memoryRow(userId, memory, changed) {
  const url = path`/v1/users/${userId}/memories/${memory.id}`;
  const [summary, body] = [h("summary"), h("div.opened")];
  const summarise = () => fill(summary, words(`span.${memory.status}`, memory.text), labels(memory));

  async function change(changes, done) {
    const id = memory.id;
    memory = await call("PATCH", url, changes);
    notify(done);
    summarise().focus();
    await Promise.all([open(), changed("status" in changes || memory.id !== id)]);
  }

  function edit() {
    const text = h("textarea", { "aria-label": "What the memory says", required: true }, memory.text);
    const onsubmit = acting(() => change({ text: text.value }, "Saved."));
    fill(body, h("form", { onsubmit }, text, h("div.actions", h("button.primary", "Save"), button("Cancel", open))));
    text.focus();
  }

  async function remove() {
    if (!(await confirmed("Delete this memory?", "Its words are blanked in the turns that said it, too.", "Delete for good"))) return;
    await call("DELETE", url);
    notify("Deleted.");
    await changed(true);
  }

  const open = loader(body, async () => [
    h("div.pair",
      h("div", h("h3", "The words it came from"), h("ul.sources", memory.sources.map(source))),
      h("div", h("h3", "Timeline"), timeline((await get(`${url}/history`)).results))),
    h("div.line", h("div.actions", button("Edit", edit),
      button(memory.pinned ? "Unpin" : "Pin", () => change({ pinned: !memory.pinned }, memory.pinned ? "Unpinned." : "Pinned: it will not fade.")),
      memory.status !== "active" && button("Restore", () => change({ status: "active" }, "Restored.")),
      button("Delete", remove, "danger")),
      h("small.muted", `Importance ${memory.importance} · confidence ${percent(memory.confidence)} · recalled ${memory.access_count}×`)),
  ]);
  return h("li", h("details", { ontoggle: (event) => event.target.open && open() }, summarise(), body));
}
