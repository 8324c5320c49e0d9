"use strict";
// Builders for the document. Strings only ever become text nodes and attribute values.

const SVG_TAGS = new Set(["svg", "path", "line", "text"]);
const byId = (id) => document.getElementById(id);

/** `h("a.chip.warn", {href}, "text", child)`. Attributes are optional; `on…` ones are listeners. */
function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value === true) element.setAttribute(name, "");
    else if (isShown(value)) element.setAttribute(name, value);
  }
  return fill(element, children);
}

function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (isShown(child)) element.append(child);
  return element;
}

const isShown = (value) => value !== false && value !== null && value !== undefined;

/** A `<details>` whose body is built when it is first opened. The visit remembers it by `key`. */
function disclosure(selector, key, summary, open, build) {
  const { opened } = visit;
  const element = h(`details${selector}`, { open: opened.get(key) ?? open }, h("summary", summary));
  const complete = () => {
    opened.set(key, element.open);
    if (element.open && element.children.length === 1) element.append(build());
  };
  element.addEventListener("toggle", complete);
  complete();
  return element;
}

/** The first few items, and a button for the next hundreds. */
function shortList(selector, key, items, first, build) {
  const { opened } = visit;
  const list = h(selector);
  const grow = (count) => {
    opened.set(key, count);
    list.append(...items.slice(list.children.length, count).map(build));
    more.textContent = `${number(items.length - count)} more`;
    more.hidden = count >= items.length;
  };
  const more = h("button.more", { onclick: () => grow(list.children.length + 200) });
  grow(opened.get(key) ?? first);
  return h("div", list, more);
}

/** Text in which `backticks` mark code. */
const prose = (text) => text.split(/`([^`]+)`/).map((part, i) => (i % 2 ? h("code", part) : part));

const number = (count) => count.toLocaleString("en");
const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const sum = (items, measure) => items.reduce((total, item) => total + measure(item), 0);

function tally(keys) {
  const counts = new Map();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}

/** `[key, items]` pairs, those with the most items first. */
const ranked = (items, keyOf) =>
  [...Map.groupBy(items, keyOf)].sort((a, b) => b[1].length - a[1].length);
