// Pieces that several views share.

import { fill, h } from "./dom.js";

export const TYPES = ["semantic", "episodic", "procedural"];
export const STAGES = ["classify", "extract", "embed", "deduplicate", "consolidate", "decay"];

export const count = (number) => number.toLocaleString("en");
export const percent = (share) => `${Math.round(100 * share)}%`;
export const day = (moment) => new Date(moment).toLocaleDateString("en-GB", { dateStyle: "medium" });
export const capital = (name) => name[0].toUpperCase() + name.slice(1).replaceAll("_", " ");
export const userLink = (id) => h("a.words", { href: `#/users/${encodeURIComponent(id)}` }, id);
export const tag = (name, text = name) => h(`span.tag.${name}`, text);
export const empty = (title, ...help) => h("div.empty", h("strong", title), h("p", help));
export const card = (title, ...body) => h("section.card", h("h2", title), body);
export const heading = (title, about, ...actions) =>
  h("div.heading", h("div", h("h1.words", title), h("p.muted", about)), h("div.actions", actions));

export const figures = (pairs) =>
  h("dl.figures", Object.entries(pairs).map(([name, value]) => h("div", h("dt", name), h("dd", value))));

export const table = (names, rows) =>
  h("div.scrolls", h("table", h("thead", h("tr", names.map((name) => h("th", name)))),
    h("tbody", rows.map((cells) => h("tr", cells.map((cell) => h("td", cell)))))));

export function select(label, options, onchange) {
  const choices = Object.entries(options).map(([value, text]) => h("option", { value }, text));
  return h("select", { "aria-label": label, onchange }, choices);
}

let noticeTimer;
export function notify(text, isError = false) {
  const notice = document.getElementById("notice");
  fill(notice, h(isError ? "p.failed" : "p", text));
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => fill(notice), isError ? 8000 : 3000);
}

/** A handler that cannot run twice at once, and whose failure is shown. */
export function acting(action) {
  let isBusy = false;
  return async (event) => {
    event?.preventDefault();
    if (isBusy) return;
    isBusy = true;
    try {
      await action(event);
    } catch (error) {
      notify(error.message, true);
    } finally {
      isBusy = false;
    }
  };
}

export const button = (text, action, style = "") =>
  h(`button${style && `.${style}`}`, { type: "button", onclick: acting(action) }, text);

/** Fills an element with what `load` gives. A failure shows in its place, and only the latest load counts. */
export function loader(element, load) {
  let latest = 0;
  return async function reload() {
    const turn = ++latest;
    const content = await load().catch((error) =>
      h("div.empty.failed", { role: "alert" }, h("strong", error.message), h("p", button("Try again", reload))));
    if (turn === latest) fill(element, content);
  };
}

/** A page of items, with a button for the next. */
export async function paged(fetchPage, render, ifEmpty) {
  let page = await fetchPage();
  if (!page.results.length) return ifEmpty;
  const list = h("ul.rows", page.results.map(render));
  const more = button("Show more", async () => {
    page = await fetchPage(page.next);
    list.append(...page.results.map(render));
    more.hidden = !page.next;
  }, "more");
  more.hidden = !page.next;
  return [list, more];
}

export function confirmed(question, consequence, verb) {
  const dialog = h("dialog", h("form", { method: "dialog" }, h("h2.words", question), h("p", consequence),
    h("div.actions", h("button", { autofocus: true }, "Cancel"), h("button.danger", { value: "yes" }, verb))));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => {
    dialog.remove();
    resolve(dialog.returnValue === "yes");
  }));
}

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
