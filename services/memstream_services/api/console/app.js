// Chooses the view from the address, and asks for a key where the api wants one.

import { key } from "./api.js";
import { fill, h } from "./dom.js";
import { pipeline } from "./pipeline.js";
import { playground } from "./playground.js";
import { review } from "./review.js";
import { user } from "./user.js";
import { users } from "./users.js";

const main = document.querySelector("main");
const forgetKey = document.getElementById("forget-key");
const VIEWS = { "": pipeline, users, playground, review };

function show() {
  const [, name = "", id] = location.hash.split("/");
  const view = name === "users" && id ? user : (VIEWS[name] ?? pipeline);
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#/${name}` ? "page" : null;
  forgetKey.hidden = !key.get();
  fill(main, view(id && decodeURIComponent(id)));
}

function askForKey() {
  if (main.querySelector(".key")) return;
  const wasRefused = Boolean(key.get());
  const input = h("input", { type: "password", id: "key", required: true, pattern: "\\s*[!-~]+\\s*", autocomplete: "off" });
  const onsubmit = (event) => {
    event.preventDefault();
    key.set(input.value.trim());
    show();
  };
  key.set(null);
  forgetKey.hidden = true;
  fill(main, h("form.card.key", { onsubmit },
    h("h1", "This memstream needs a key"),
    h("p.muted", "Make one with ", h("code", "memstream keys create --scope admin"), ". It is kept until this tab closes."),
    wasRefused && h("p.failed", { role: "alert" }, "That key is unknown or revoked."),
    h("label", { for: "key" }, "API key"), input, h("button.primary", "Continue")));
  input.focus();
}

function setTheme(theme) {
  if (theme) document.documentElement.dataset.theme = localStorage.theme = theme;
}

document.getElementById("theme").addEventListener("click", () => {
  const isDark = (localStorage.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches && "dark")) === "dark";
  setTheme(isDark ? "light" : "dark");
});
forgetKey.addEventListener("click", () => {
  key.set(null);
  show();
});
addEventListener("unauthorised", askForKey);
addEventListener("hashchange", () => {
  show();
  main.focus({ preventScroll: true });
});
setTheme(localStorage.theme);
show();
