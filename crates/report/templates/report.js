"use strict";
// Users' text enters the page only as text nodes. `data` is the Grid of html.rs.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);

const LABELS = {
  ...Object.fromEntries(data.blaming.map((verdict) => [verdict, verdict])),
  unjudged: "unjudged",
  accepted: "in the baseline",
  flaky: "flaky",
  "already-failing": "already failing",
  "knock-on": "knock-on",
  undecided: "no verdict",
  "left-out": "left out",
  passed: "never failed",
};
const number = (n) => n.toLocaleString("en");
const groupOf = (row) => data.remarkable[row]?.group ?? "passed";
const classOf = (row) => (data.blaming.includes(groupOf(row)) ? "bad" : groupOf(row));
const aliasOf = (row) => data.remarkable[row]?.display_name ? ` ${data.remarkable[row].display_name}` : "";
const allRows = data.tests.map((_, row) => row);
let matching = allRows;
let selected = null;
let searchable = null;

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function pager(id, size, noun) {
  const [back, label, forward] = byId(id).children;
  const state = {
    start: 0,
    page(items) {
      const end = Math.min(state.start + size, items.length);
      back.disabled = state.start === 0;
      forward.disabled = end === items.length;
      label.textContent = end === 0 ? `no ${noun} match`
        : `${number(state.start + 1)}–${number(end)} of ${number(items.length)} ${noun}`;
      return items.slice(state.start, end);
    },
  };
  back.onclick = () => { state.start -= size; draw(); };
  forward.onclick = () => { state.start += size; draw(); };
  return state;
}
const COLUMNS_PER_PAGE = 20;
const rowPager = pager("rows", 100, "tests");
const columnPager = pager("columns", COLUMNS_PER_PAGE, "executions");

function absence(row, column) {
  const reason = data.reasons[column.not_run[row]];
  return `did not run in ${column.name}${reason ? `: ${reason}` : ""}`;
}

function cell(row, column) {
  if (row in column.failed) {
    const title = `failed in ${column.name}`;
    const button = element("button", { title, ariaLabel: title, onclick: () => select(row, column) }, "✗");
    return element("td", { className: "bad" }, button);
  }
  if (row in column.not_run || data.remarkable[row]?.in_suite === false) {
    return element("td", { className: "muted", title: absence(row, column) }, "–");
  }
  return element("td", { className: "good", title: `passed in ${column.name}` }, "✓");
}

function draw() {
  const [stock, ...executions] = data.columns;
  const columns = [stock, ...columnPager.page(executions)];
  const heading = (content) => element("th", { scope: "col" }, content);
  const grid = byId("grid");
  grid.tHead.replaceChildren(element("tr", {}, heading("Test"), heading("Verdict"),
    ...columns.map((column) => heading(element("span", {}, column.name)))));
  grid.tBodies[0].replaceChildren(...rowPager.page(matching).map((row) =>
    element("tr", { id: `row-${row}`, className: row === selected ? "selected" : "" },
      element("th", { scope: "row" }, element("button", { onclick: () => select(row) }, data.tests[row],
        element("span", { className: "muted" }, aliasOf(row)))),
      element("td", { className: classOf(row) }, data.remarkable[row] ? LABELS[groupOf(row)] : ""),
      ...columns.map((column) => cell(row, column)))));
  grid.parentElement.scrollTop = 0;
}

function filter() {
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const group = byId("group").value;
  searchable ??= data.tests.map((name, row) => {
    const about = data.remarkable[row];
    return `${name} ${about?.display_name ?? ""} ${data.failures[about?.failure]?.message ?? ""} ${about?.causes.join(" ") ?? ""}`.toLowerCase();
  });
  matching = allRows.filter((row) =>
    (!group || groupOf(row) === group) && words.every((word) => searchable[row].includes(word)));
  rowPager.start = 0;
  draw();
}

function replayBlock(command) {
  const text = element("pre", { id: "replay" }, command);
  const button = element("button", { id: "copy" }, "Copy");
  button.onclick = async () => {
    getSelection().selectAllChildren(text);
    try {
      await navigator.clipboard.writeText(command);
      button.textContent = "Copied";
    } catch {
      // A CI server on plain HTTP has no clipboard API.
      button.textContent = document.execCommand("copy") ? "Copied" : "Selected: press Ctrl+C";
    }
  };
  return [element("h3", {}, "Replay"), text, button];
}

// Without a column, shows the failure that the verdict rests on.
function select(row, column) {
  byId(`row-${selected}`)?.classList.remove("selected");
  byId(`row-${row}`)?.classList.add("selected");
  selected = row;
  const about = data.remarkable[row] ?? {};
  if (about.failure == null) column ??= data.columns.find((c) => row in c.failed);
  const failure = data.failures[column ? column.failed[row] : about.failure];

  const parts = [element("h2", {}, data.tests[row])];
  if (about.display_name) parts.push(element("p", { className: "muted" }, about.display_name));
  parts.push(element("p", { className: classOf(row) }, LABELS[groupOf(row)]));
  for (const remark of about.remarks ?? []) parts.push(element("p", {}, remark));
  for (const cause of about.causes ?? []) parts.push(element("p", {}, "Cause: ", element("code", {}, cause)));
  if (about.replay) parts.push(...replayBlock(about.replay));
  if (failure) {
    parts.push(element("h3", {}, `Failure in ${column?.name ?? about.id ?? "stock"}`),
      element("pre", { id: "message" }, failure.message));
    if (failure.trace) parts.push(element("h3", {}, "Stack"), element("pre", {}, failure.trace));
  }
  byId("details").replaceChildren(...parts);
  byId("details").hidden = false;
}

const counts = new Map();
for (const row of allRows) counts.set(groupOf(row), (counts.get(groupOf(row)) ?? 0) + 1);
byId("group").append(new Option(`all tests (${number(allRows.length)})`, ""),
  ...[...counts].map(([group, count]) => new Option(`${LABELS[group]} (${number(count)})`, group)));
byId("search").oninput = byId("group").onchange = filter;
for (const button of document.querySelectorAll("#causes [data-test]")) {
  button.onclick = () => {
    select(data.tests.indexOf(button.dataset.test));
    byId("details").scrollIntoView({ block: "nearest" });
  };
}
byId("columns").hidden = data.columns.length - 1 <= COLUMNS_PER_PAGE;
draw();
if (data.remarkable.length > 0) select(0);
