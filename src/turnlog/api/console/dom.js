// Builds the page from nodes. A string always becomes text: nothing here parses HTML.

import { ago, moment } from "./format.js";

const SVG = new Set(["svg", "path"]);

/** `h("a.quiet", {href}, "text")`. The attributes may be left out; `on…` adds a listener. */
export function h(selector, ...content) {
  const [tag, ...classes] = selector.split(".");
  const node = SVG.has(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  if (classes.length) node.classList.add(...classes);
  const attributes = content[0]?.constructor === Object ? content.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(node.style, value);
    else if (value != null && value !== false) node.setAttribute(name, value === true ? "" : value);
  }
  return fill(node, content);
}

export function fill(node, ...content) {
  node.replaceChildren();
  for (const child of content.flat(Infinity)) if (child != null && child !== false) node.append(child);
  return node;
}

export const time = (at) => h("time", { datetime: at, title: moment(at) }, ago(at));
export const badge = (text, tone = "plain") => h(`span.badge.${tone}`, text);
export const note = (...content) => h("p.note", content);
export const empty = (title, ...hint) => h("div.empty", h("strong", title), h("p", hint));
export const failure = (error) => h("p.failure", { role: "alert" }, error.message);
export const card = (title, ...content) => h("section.card", title && h("h2", title), content);
export const field = (label, control) => h("label.field", h("span", label), control);
export const check = (label, control) => h("label.check", control, label);
export const tile = (label, value, tone = "plain") => h(`div.tile.${tone}`, h("span", label), h("strong", value));

export function heading(title, about, ...actions) {
  return h("header.heading", h("div", h("h1", title), h("p", about)), h("div.actions", actions));
}

export function facts(pairs) {
  const given = Object.entries(pairs).filter(([, value]) => value != null);
  return h(
    "dl",
    given.map(([name, value]) => [h("dt", name), h("dd", value)]),
  );
}

export function select(options, chosen, attributes = {}) {
  const option = ([value, label]) => h("option", { value, selected: value === chosen }, label);
  return h("select", attributes, options.map(option));
}

/** `columns` maps each title to a function of the item. A title that starts with # is for numbers. */
export function table(columns, items) {
  const cell = (tag, title, content) => h(title.startsWith("#") ? `${tag}.number` : tag, content);
  const row = (item) =>
    h(
      "tr",
      Object.entries(columns).map(([title, of]) => cell("td", title, of(item))),
    );
  const titles = Object.keys(columns).map((title) => cell("th", title, title.replace("#", "")));
  return h("div.scroll", h("table", h("thead", h("tr", titles)), h("tbody", items.map(row))));
}

/** Long text starts folded, so that one huge turn neither buries the rest nor slows the page. */
export function prose(text, limit = 1200) {
  if (text.length <= limit) return h("div.prose", { dir: "auto" }, text);
  const more = h("button.link", { onclick: () => fill(node, text) }, "Show all");
  const node = h("div.prose", { dir: "auto" }, `${text.slice(0, limit).toWellFormed()}… `, more);
  return node;
}

/** A node that shows what `load` gives. After `reload()`, only the latest answer counts. */
export function live(load) {
  const node = h("div.live", h("p.loading", "Loading…"));
  let latest = 0;
  node.reload = async () => {
    const mine = ++latest;
    node.setAttribute("aria-busy", "true");
    const content = await Promise.resolve().then(load).catch(retry);
    if (mine === latest) fill(node, content).removeAttribute("aria-busy");
  };
  const retry = (error) => h("div.failed", failure(error), h("button", { onclick: node.reload }, "Try again"));
  node.reload();
  return node;
}

/** `load(cursor)` gives `{items, nextCursor}`, and `show` gets all the items so far. */
export async function paged(load, show, nothing) {
  const node = h("div");
  const items = [];
  async function more(cursor) {
    const page = await load(cursor);
    items.push(...page.items);
    const next =
      page.nextCursor &&
      h(
        "div.more",
        action("button", "Show more", () => more(page.nextCursor)),
      );
    fill(node, items.length ? show(items) : nothing, next);
  }
  await more();
  return node;
}

/** A button that is off while its work runs, and shows a failure beside itself. */
export function action(selector, label, run) {
  let shown;
  async function onclick() {
    shown?.remove();
    button.disabled = true;
    await run().catch((error) => button.parentNode?.append((shown = failure(error))));
    button.disabled = false;
  }
  const button = h(selector, { type: "button", onclick }, label);
  return button;
}

/** A button that asks before it erases. */
export function eraser(label, consequence, erase) {
  function onclick() {
    const cancel = h("button", { autofocus: true, onclick: () => dialog.close() }, "Cancel");
    const confirm = action("button.danger.solid", "Erase", async () => (await erase(), dialog.close()));
    const dialog = h("dialog", { onclose: () => dialog.remove() }, h("h2", `${label}?`));
    dialog.append(h("p", consequence, " This cannot be undone."), h("div.actions", cancel, confirm));
    document.body.append(dialog);
    dialog.showModal();
  }
  return h("button.danger", { onclick }, label);
}

export function debounce(run, milliseconds = 200) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(run, milliseconds);
  };
}
