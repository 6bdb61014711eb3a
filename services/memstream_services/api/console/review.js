// The least confident classifications, to confirm or retype.

import { call, get } from "./api.js";
import { h, words } from "./dom.js";
import { TYPES, button, capital, count, empty, figures, heading, loader, percent, tag, userLink } from "./parts.js";

export function review() {
  const [accuracy, list] = [h("div.totals"), h("div")];

  const loadAccuracy = loader(accuracy, async () => {
    const stats = await get("/v1/stats");
    return figures({ Reviewed: count(stats.reviews), "Accuracy in these reviews": stats.accuracy === null ? "–" : percent(stats.accuracy) });
  });

  function row({ user_id, memory }, place) {
    const choose = (type) => async () => {
      await call("POST", "/v1/reviews", { user_id, memory_id: memory.id, type });
      await Promise.all([loadAccuracy(), loadList()]);
      list.querySelectorAll("li")[place]?.querySelector("button").focus();
    };
    return h("li.line",
      h("div", words("p", memory.text), h("span.labels", tag(memory.type), h("span.muted", `${percent(memory.confidence)} sure`), userLink(user_id))),
      h("div.actions", button("Confirm", choose(memory.type), "primary"),
        TYPES.filter((type) => type !== memory.type).map((type) => button(capital(type), choose(type)))));
  }

  const loadList = loader(list, async () => {
    const { results } = await get("/v1/reviews");
    return results.length ? h("ul.rows", results.map(row)) : empty("Nothing to review", "Every memory's type has been looked at.");
  });
  loadAccuracy();
  loadList();
  return [heading("Review", "The least confident first. Semantic is what is so, episodic what happened, procedural how to do something."),
    accuracy, h("section.card", list)];
}
