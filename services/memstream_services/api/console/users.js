// Finding a user.

import { get } from "./api.js";
import { h } from "./dom.js";
import { count, day, empty, heading, loader, paged, userLink } from "./parts.js";

const row = (one) => h("li.line", userLink(one.id),
  h("span.muted", `${count(one.memories)} memories · ${count(one.turns)} turns · since ${day(one.created_at)}`));

export function users() {
  const list = h("div");
  const search = h("input", { type: "search", placeholder: "Start of a user id", "aria-label": "Find a user", oninput: () => load() });
  const nobody = () => search.value
    ? empty("No user id starts with that", "Ids are matched exactly, capitals included.")
    : empty("Nobody yet", "Publish a turn, or ", h("a", { href: "#/playground" }, "say something in the playground"), ".");
  const load = loader(list, () => paged((cursor) => get("/v1/users", { prefix: search.value, cursor }), row, nobody()));
  load();
  return [heading("Users", "Newest first."), h("section.card", h("div.filters", search), list)];
}
