// The six stages as they connect, live, with plots and dead letters.

import { call, get, path } from "./api.js";
import { h } from "./dom.js";
import { STAGES, button, card, count, day, empty, figures, heading, loader, notify, pause, table, userLink } from "./parts.js";
import { latencyPlot, memoriesPlot } from "./plots.js";

const BEHIND_SECONDS = 5;
const JOBS = {
  classify: "Records the turn. Worth reading?",
  extract: "Draws claims with their quotes.",
  embed: "Makes vectors of turns and claims.",
  deduplicate: "New, the same, or replacing?",
  consolidate: "Merges and summarises.",
  decay: "Archives the unused, by the clock.",
};

function stage(name, { backlog, per_second, lag_seconds, workers }) {
  const [style, state] =
    workers === null ? ["stopped", "Redis is down"]
    : workers === 0 ? ["stopped", "no worker"]
    : [lag_seconds > BEHIND_SECONDS ? "behind" : "running", `${workers} worker${workers === 1 ? "" : "s"}`];
  return h(`li.stage.${name}`, h("h2", name), h("p.muted", JOBS[name]),
    figures({ Backlog: count(backlog), Rate: `${per_second.toFixed(1)}/s`, Lag: `${lag_seconds.toFixed(1)} s` }),
    h(`p.state.${style}`, style === "behind" ? `behind, ${state}` : state));
}

async function deadLetters(reload) {
  const { results, next } = await get("/v1/dead-letters", { limit: 50 });
  if (!results.length) return empty("No dead letters", "Work that keeps failing is set aside here with its cause.");
  const act = (text, method, url, done) => button(text, async () => {
    await call(method, url);
    notify(done);
    await reload();
  });
  const rows = results.map((one) => [
    day(one.created_at), one.stage, one.user_id ? userLink(one.user_id) : "unknown", h("span.words", one.cause),
    h("div.actions", one.retryable && act("Retry", "POST", path`/v1/dead-letters/${one.id}/retry`, "Handed back to its stage."),
      act("Drop", "DELETE", path`/v1/dead-letters/${one.id}`, "Dropped.")),
  ]);
  return [table(["When", "Stage", "User", "Cause", ""], rows), next && h("p.muted", "These are the newest 50.")];
}

export function pipeline() {
  const [flow, plots, letters] = [h("div"), h("div.pair"), h("div")];
  const loadLetters = loader(letters, () => deadLetters(loadLetters));
  let lettersShown;
  const loadFlow = loader(flow, async () => {
    const status = await get("/v1/status");
    if (status.dead_letters !== lettersShown) loadLetters();
    lettersShown = status.dead_letters;
    const totals = { Turns: status.turns, Memories: status.memories, Pending: status.pending, "Dead letters": status.dead_letters };
    return [
      h("div.totals", figures(Object.fromEntries(Object.entries(totals).map(([name, total]) => [name, count(total)])))),
      h("ol.flow", STAGES.map((name) => stage(name, status.stages[name]))),
    ];
  });
  const loadPlots = loader(plots, async () => {
    const stats = await get("/v1/stats");
    return [card("Context latency", latencyPlot(stats.context_latency)), card("New memories by type", memoriesPlot(stats.days))];
  });

  (async () => {
    let tick = 0;
    do {
      if (!document.hidden) await Promise.all([loadFlow(), tick++ % 5 === 0 && loadPlots()]);
      await pause(2000);
    } while (flow.isConnected);
  })();
  return [heading("Pipeline", "Every turn is embedded for search. What extract finds in it becomes memories."), flow, plots, card("Dead letters", letters)];
}
