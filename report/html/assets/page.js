"use strict";

// The URL's fragment holds the page's state, as in "#cause-1a2b?q=route&sort=rate".
// The query string is left alone, because it may be the signature of a storage URL.
function readState() {
  const [target, ...query] = location.hash.slice(1).split("?");
  return { target, params: new URLSearchParams(query.join("?")) };
}

let state = readState();
const renderers = [];

// navigate records a new state as an entry of the browser's history, or in place of the current entry.
function navigate({ target = state.target, changes = {}, replace = false }) {
  const params = new URLSearchParams(state.params);
  for (const [name, value] of Object.entries(changes)) value ? params.set(name, value) : params.delete(name);
  const hash = "#" + target + (params.size ? "?" + params : "");
  state = { target, params };
  if (hash !== (location.hash || "#")) {
    try {
      history[replace ? "replaceState" : "pushState"](null, "", hash);
    } catch {
      // A sandboxed frame has no history. The page still works, without it.
    }
  }
  renderers.forEach((render) => render());
}

// findTarget also finds a cause by the fingerprint that another night's page gave it.
function findTarget(id = state.target) {
  return id ? (document.getElementById(id) ?? document.querySelector(`[data-aliases~="${CSS.escape(id)}"]`)) : null;
}

function revealTarget() {
  const target = findTarget();
  if (target instanceof HTMLDetailsElement) {
    target.open = true;
    target.querySelector("summary").focus({ preventScroll: true });
  }
  target?.scrollIntoView();
}

// enableList adds search, filters and sorting to a section. Its controls' names are the state's keys.
function enableList(section) {
  const pageSize = 15;
  const find = (selector) => section.querySelector(selector);
  const [search, sort, showAll, container] = ["input", "[data-sort]", ".show-all", ".items"].map(find);
  const filters = [...section.querySelectorAll("[data-filter]")];
  const items = [...container.children];
  const showAllKey = "all-" + section.dataset.list;
  const names = [...(find("#search-names")?.children ?? [])].map((name) => name.textContent);
  const getText = (item) => [item.textContent, ...(item.dataset.names?.split(" ") ?? []).map((index) => names[index])].join("\n").toLowerCase();
  const texts = new Map(items.map((item) => [item, getText(item)]));
  const passesFilter = (item, filter) => !filter.value || [...item.querySelectorAll(filter.dataset.filter)].some((e) => e.textContent === filter.value);
  let sortedBy = "";

  renderers.push(() => {
    for (const control of [search, sort, ...filters]) {
      const value = state.params.get(control.name) ?? "";
      if (control.value !== value) control.value = value;
      if (control.selectedIndex < 0) control.value = "";
    }
    if (sortedBy !== sort.value) {
      sortedBy = sort.value;
      container.append(...(sortedBy ? items.toSorted((a, b) => b.dataset[sortedBy] - a.dataset[sortedBy]) : items));
    }
    const words = search.value.toLowerCase().split(/\s+/);
    const limit = state.params.has(showAllKey) ? Infinity : pageSize;
    const target = findTarget();
    let matchCount = 0;
    let shownCount = 0;
    for (const item of container.children) {
      const matches = words.every((word) => texts.get(item).includes(word)) && filters.every((filter) => passesFilter(item, filter));
      item.hidden = !matches || (++matchCount > limit && item !== target);
      if (!item.hidden) shownCount++;
    }
    find("output").value = `Showing ${shownCount} of ` + (matchCount < items.length ? `${matchCount} matching` : items.length);
    showAll.hidden = shownCount === matchCount;
  });

  // All keystrokes of one search share an entry of the history.
  search.addEventListener("input", () => {
    const continuesSearch = state.target === section.id && state.params.has(search.name) && search.value !== "";
    navigate({ target: section.id, changes: { [search.name]: search.value }, replace: continuesSearch });
  });
  for (const select of [sort, ...filters]) {
    select.addEventListener("change", () => navigate({ target: section.id, changes: { [select.name]: select.value } }));
  }
  showAll.addEventListener("click", () => {
    const hidden = [...container.children].filter((item) => item.hidden);
    navigate({ changes: { [showAllKey]: "1" }, replace: true });
    hidden.find((item) => !item.hidden).querySelector("summary").focus();
  });
  find(".tools").hidden = false;
}

function enableTableSorting(table) {
  const headers = [...table.tHead.rows[0].cells];
  const rows = [...table.tBodies[0].rows];
  const key = "job-sort";
  for (const header of headers) {
    const button = document.createElement("button");
    button.append(...header.childNodes);
    header.append(button);
    button.addEventListener("click", () => {
      const descending = "-" + header.dataset.name;
      navigate({ target: "jobs", changes: { [key]: state.params.get(key) === descending ? header.dataset.name : descending } });
    });
  }
  let sortedBy = "";
  renderers.push(() => {
    if (sortedBy === (state.params.get(key) ?? "")) return;
    sortedBy = state.params.get(key) ?? "";
    const sign = sortedBy.startsWith("-") ? -1 : 1;
    const column = headers.findIndex((header) => header.dataset.name === sortedBy.replace(/^-/, ""));
    const compare = (a, b) => (a.dataset.key ? a.dataset.key - b.dataset.key : a.textContent.localeCompare(b.textContent));
    headers.forEach((header, index) => (header.ariaSort = index === column ? (sign > 0 ? "ascending" : "descending") : null));
    table.tBodies[0].append(...(column < 0 ? rows : rows.toSorted((a, b) => sign * compare(a.cells[column], b.cells[column]))));
  });
}

// enableGrid names the run of the cell under the pointer. A row is one drawing, so the cell follows from the position.
function enableGrid(grid) {
  const outcomes = { p: "passed", f: "failed", k: "passed on retry", "-": "did not run" };
  const runs = grid.querySelector(".runs").children;
  const readout = grid.querySelector(".readout");
  const createLink = (text, href) => (href ? Object.assign(document.createElement("a"), { href, textContent: text }) : text);

  function describeCell(event) {
    const row = event.target.closest("[data-cells]");
    if (!row) return null;
    const bounds = row.getBoundingClientRect();
    const column = Math.min(runs.length - 1, Math.max(0, Math.floor(((event.clientX - bounds.left) / bounds.width) * runs.length)));
    const cell = row.dataset.cells.split(" ")[column];
    return { row, run: runs[column], outcome: outcomes[cell[0]], rank: cell.slice(1) };
  }
  grid.addEventListener("pointermove", (event) => {
    const cell = describeCell(event);
    if (cell) cell.row.querySelector("title").textContent = `${cell.run.textContent}: ${cell.outcome}` + (cell.rank && `, cause ${cell.rank}`);
  });
  grid.addEventListener("click", (event) => {
    const cell = describeCell(event);
    if (!cell) return;
    readout.classList.add("selected");
    readout.replaceChildren(createLink(cell.run.textContent, cell.run.getAttribute("href")), ": the test " + cell.outcome);
    if (cell.rank) readout.append(", ", createLink("cause " + cell.rank, "#" + document.querySelector(`[data-rank="${cell.rank}"]`).id));
  });
  readout.hidden = false;

  // The latest runs matter most, and are on the right.
  const scroller = grid.querySelector(".grid-scroll");
  const scrollToLatest = () => (scroller.scrollLeft = scroller.scrollWidth);
  grid.closest("details").addEventListener("toggle", scrollToLatest);
}

function enableCopying(listing) {
  const button = document.createElement("button");
  button.textContent = "Copy";
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(listing.textContent);
      button.textContent = "Copied";
    } catch {
      // A page that is served without TLS has no clipboard.
      getSelection().selectAllChildren(listing);
      button.textContent = "Selected";
    }
  });
  listing.after(button);
}

function followLink(event, link) {
  event.preventDefault();
  const target = link.getAttribute("href").slice(1);
  // A link to an item that its list's filters hide clears them.
  const item = findTarget(target);
  const controls = item?.hidden ? item.closest("[data-list]").querySelectorAll("input, [data-filter]") : [];
  navigate({ target, changes: Object.fromEntries([...controls].map((control) => [control.name, ""])) });
  revealTarget();
}

document.addEventListener("click", (event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  const link = event.target.closest("a[href^='#']");
  const details = event.target.closest("details[id] > summary")?.parentElement;
  if (link) {
    followLink(event, link);
  } else if (details && !details.open) {
    navigate({ target: details.id });
  } else if (details && details === findTarget()) {
    navigate({ target: details.closest("section[id]")?.id ?? "" });
  }
});

document.addEventListener("keydown", (event) => {
  const search = document.querySelector("input[type=search]");
  if (event.key === "/" && search && !event.target.matches("input, select")) {
    event.preventDefault();
    search.focus();
  }
});

// Back and Forward close what the entry that is left had opened.
addEventListener("popstate", () => {
  const previous = findTarget();
  state = readState();
  renderers.forEach((render) => render());
  const target = findTarget();
  if (previous instanceof HTMLDetailsElement && previous !== target) previous.open = false;
  if (target instanceof HTMLDetailsElement) revealTarget();
});

document.querySelectorAll("[data-list]").forEach(enableList);
document.querySelectorAll("table.sortable").forEach(enableTableSorting);
document.querySelectorAll(".grid").forEach(enableGrid);
document.querySelectorAll("pre.copy").forEach(enableCopying);
renderers.forEach((render) => render());
revealTarget();
