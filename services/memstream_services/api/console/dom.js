// Building elements. A string always becomes a text node, so a user's words are never markup.

function build(element, classes, properties, children) {
  element.classList.add(...classes);
  if (!element.classList.length) element.removeAttribute("class");
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, ...children);
}

function maker(create) {
  return (selector, ...rest) => {
    const [tag, ...classes] = selector.split(".");
    const properties = rest[0]?.constructor === Object ? rest.shift() : {};
    return build(create(tag), classes, properties, rest);
  };
}

/** h("p.muted", { title: "…" }, "text", child) */
export const h = maker((tag) => document.createElement(tag));
export const svg = maker((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child != null && child !== false && child !== ""));
  return element;
}

/** Someone's words, marked as Korean where they are, for the font and for screen readers. */
export const words = (selector, text) => h(`${selector}.words`, { lang: /[가-힣]/.test(text) && "ko" }, text);
