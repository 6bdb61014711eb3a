// One user: their profile and their memories.

import { call, get, path, send } from "./api.js";
import { h, words } from "./dom.js";
import { memoryRow } from "./memory.js";
import { TYPES, button, capital, card, confirmed, empty, heading, loader, notify, paged, select } from "./parts.js";

const STATUSES = { active: "Active", superseded: "Replaced", archived: "Archived", all: "Any status" };
const TYPING_MILLISECONDS = 200;

async function profileOf(id) {
  const known = Object.entries(await get(path`/v1/users/${id}/profile`)).filter(([, value]) => value?.length);
  if (!known.length) return empty("Nothing yet", "A name, a home, tastes and constraints appear here as they are said.");
  return h("dl.profile", known.map(([name, value]) => [h("dt", capital(name)), [value].flat().map((text) => words("dd", text))]));
}

async function download(id) {
  const href = URL.createObjectURL(await (await send("GET", path`/v1/users/${id}/export`)).blob());
  h("a", { href, download: `memstream-${id}.jsonl` }).click();
  URL.revokeObjectURL(href);
}

async function erase(id) {
  if (!(await confirmed(`Erase ${id}?`, "Every turn and memory of this user goes, and cannot be brought back.", "Erase for good"))) return;
  await call("DELETE", path`/v1/users/${id}`);
  notify("Erased.");
  location.hash = "#/users";
}

export function user(id) {
  const [profile, list] = [h("div"), h("div")];
  let typing;
  const oninput = () => {
    clearTimeout(typing);
    typing = setTimeout(loadList, TYPING_MILLISECONDS);
  };
  const search = h("input", { type: "search", placeholder: "Search by words or meaning", "aria-label": "Search memories", oninput });
  const status = select("Status", STATUSES, () => loadList());
  const type = select("Type", { "": "Any type", ...Object.fromEntries(TYPES.map((name) => [name, capital(name)])) }, () => loadList());

  const fetchPage = (cursor) => {
    const query = search.value.trim();
    status.disabled = Boolean(query); // search reads active memories only
    return query
      ? call("POST", "/v1/search", { user_id: id, query, limit: 20, types: type.value ? [type.value] : null })
      : get(path`/v1/users/${id}/memories`, { status: status.value, type: type.value, cursor });
  };
  const changed = (isListStale) => Promise.all([loadProfile(), isListStale && loadList()]);
  const nothing = () => empty("No memories here", "Try another filter. Skipped turns give no memory, though a context still finds them.");
  const loadList = loader(list, () => paged(fetchPage, (memory) => memoryRow(id, memory, changed), nothing()));
  const loadProfile = loader(profile, () => profileOf(id));
  changed(true);

  return [
    heading(id, "What is remembered of this user. Open a memory for the words that it came from.",
      button("Export", () => download(id)), button("Erase", () => erase(id), "danger")),
    h("div.aside", card("Memories", h("div.filters", search, status, type), list), card("Profile", profile)),
  ];
}
