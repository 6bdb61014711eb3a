// Two small plots. Their labels are HTML, so that they stay readable at any width.

import { h, svg } from "./dom.js";
import { TYPES, count, day, empty, tag } from "./parts.js";

const MINUTE = 60_000;
const DAY = 1440 * MINUTE;

function plot(label, top, span, marks, ends, legend) {
  const drawing = svg("svg", { viewBox: `0 0 ${span} 100`, preserveAspectRatio: "none", role: "img", "aria-label": label }, marks);
  return h("figure.plot", h("div.scale", h("span", top), h("span", "0")), drawing,
    h("figcaption", h("span", ends[0]), h("span.legend", legend), h("span", ends[1])));
}

/** The least of 1, 2, 5, 10, 20… that holds the value. */
function ceiling(value) {
  const power = 10 ** Math.floor(Math.log10(Math.max(value, 1)));
  return [1, 2, 5, 10].map((step) => step * power).find((top) => top >= value);
}

function bar(style, place, from, to, top, title) {
  const [y, height] = [100 - (100 * to) / top, (100 * (to - from)) / top];
  return svg(`rect.${style}`, { x: place + 0.12, width: 0.76, y, height }, svg("title", title));
}

export function latencyPlot(minutes) {
  if (!minutes.length) return empty("No context was asked for in the last hour", "Try a query in the playground.");
  const top = ceiling(Math.max(...minutes.map((one) => one.p95_ms)));
  const marks = minutes.map((one) => {
    const place = Math.min(59, 59 - Math.floor((Date.now() - new Date(one.minute)) / MINUTE));
    const title = `${count(one.requests)} requests: median ${one.p50_ms} ms, 95th percentile ${one.p95_ms} ms`;
    return [bar("p95", place, 0, one.p95_ms, top, title), bar("p50", place, 0, one.p50_ms, top, title)];
  });
  const label = `Context latency. The latest median is ${minutes.at(-1).p50_ms} ms.`;
  return plot(label, `${count(top)} ms`, 60, marks, ["An hour ago", "Now"], [tag("p50", "median"), tag("p95", "95th")]);
}

export function memoriesPlot(days) {
  if (!days.length) return empty("No memories in the last 30 days", "Say something in the playground.");
  const top = ceiling(Math.max(...days.map((one) => one.semantic + one.episodic + one.procedural)));
  const marks = days.map((one) => {
    const place = Math.min(29, 29 - Math.floor((Date.now() - new Date(one.day)) / DAY));
    let reached = 0;
    return TYPES.map((type) => bar(type, place, reached, (reached += one[type]), top, `${one.day}: ${one[type]} ${type}`));
  });
  return plot("New memories a day, by type", count(top), 30, marks, [day(Date.now() - 29 * DAY), "Today"], TYPES.map((type) => tag(type)));
}
