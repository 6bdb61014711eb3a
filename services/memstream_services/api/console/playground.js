// A turn on its way through the stages, and the context that a query gets.

import { call, get, path } from "./api.js";
import { fill, h, words } from "./dom.js";
import { labels } from "./memory.js";
import { STAGES, acting, card, count, empty, heading, pause, percent, tag } from "./parts.js";

const CONVERSATION = "playground";
const PATIENCE_MILLISECONDS = 60_000;
const SKIPPED_AS = { small_talk: "small talk", request: "a question or a request", passing: "a passing state" };

function verdict({ keep, type, importance, confidence, signals }) {
  if (keep) return [tag("semantic", "kept"), ` as ${type}, importance ${importance}, confidence ${percent(confidence)}.`];
  const [name, share] = Object.keys(SKIPPED_AS).map((one) => [one, signals[one]]).sort((a, b) => b[1] - a[1])[0];
  const reason = share >= 0.4 ? `it reads as ${SKIPPED_AS[name]} (${percent(share)})` : "it states nothing lasting in the speaker's own voice";
  return [tag("plain", "skipped"), ` because ${reason}. It can still be searched.`];
}

function progress(trace) {
  const steps = STAGES.slice(0, -1).map((name) => {
    const own = trace?.steps.filter((step) => step.stage === name) ?? [];
    const state = own.find((step) => step.state !== "done")?.state ?? (own.length ? "done" : "idle");
    const outcomes = own.map((step) => step.outcome ?? "working…");
    const told = outcomes.filter((one) => one !== "nothing to do").join(", ") || outcomes[0] || (trace && !trace.pending ? "not needed" : "…");
    return h(`li.${state}`, h("strong", name), h("span.muted", told));
  });
  return [
    trace?.classification && h("p", verdict(trace.classification)),
    h("ol.steps", steps),
    h("ul.rows", trace?.memories.map((one) => h("li.line", words("span", one.text), labels(one)))),
  ];
}

async function follow(userId, content, into) {
  const timezone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const { ids } = await call("POST", "/v1/turns", { user_id: userId, role: "user", content, timezone, conversation_id: CONVERSATION });
  const url = path`/v1/users/${userId}/conversations/${CONVERSATION}/turns/${ids[0]}/trace`;
  for (const deadline = Date.now() + PATIENCE_MILLISECONDS; Date.now() < deadline && into.isConnected; await pause(120)) {
    const trace = await get(url).catch((error) => (error.status === 404 ? null : Promise.reject(error)));
    fill(into, words("blockquote", trace?.turn.content ?? "…"), progress(trace));
    if (trace && !trace.pending) return;
  }
  into.append(h("p.failed", "It is accepted and still waiting. The pipeline view shows which stage is behind."));
}

function reason(item) {
  const parts = Object.entries(item.signals).filter(([, value]) => value >= 0.005).sort((a, b) => b[1] - a[1]);
  return h("li", h("div.line", words("span", item.text), h("span.labels", tag(item.type ?? "plain", item.type ?? "turn"), h("strong", item.score.toFixed(2)))),
    h("small.muted", parts.map(([name, value]) => `${name} ${value.toFixed(2)}`).join(" · ") || "always shown"));
}

function explained(context, milliseconds) {
  if (!context.text) return empty("The context is empty", "Nothing that this user has said matches.");
  const ranked = [...context.memories, ...context.turns].sort((a, b) => b.score - a.score);
  return [
    h("p.muted", `${count(context.tokens)} tokens in ${Math.round(milliseconds)} ms`, context.degraded && ", by words alone"),
    words("pre", context.text), h("h3", "Why each line ranked"), h("ul.rows", ranked.map(reason)),
  ];
}

function form(label, example, verb, submit) {
  const input = h("input", { "aria-label": label, placeholder: example, required: true, autocomplete: "off" });
  return h("form.filters", { onsubmit: acting(() => submit(input)) }, input, h("button.primary", verb));
}

export function playground() {
  const who = h("input", { id: "who", value: sessionStorage.who ?? "playground", oninput: () => (sessionStorage.who = who.value) });
  const turn = h("div", { "aria-live": "polite" }, empty("Say something as this user", "Try “I live in Leeds”, and then “I moved to Bristol”."));
  const answer = h("div", empty("Ask as this user", "You get the exact block that a model would be given."));
  const say = async (input) => {
    const content = input.value;
    input.value = "";
    await follow(who.value, content, turn).catch((error) => {
      input.value ||= content;
      throw error;
    });
  };
  const ask = async (input) => {
    const began = performance.now();
    const context = await call("POST", "/v1/context", { user_id: who.value, query: input.value });
    fill(answer, explained(context, performance.now() - began));
  };
  return [
    heading("Playground", "What you say here is really stored, under this user.", h("label", { for: "who" }, "User"), who),
    h("div.pair", card("Publish a turn", form("Turn", "I'm allergic to peanuts", "Publish", say), turn),
      card("Ask for context", form("Query", "What should I cook?", "Ask", ask), answer)),
  ];
}
