// Draws the view that the address names, keeps the reader's place, and answers the keys.

const main = document.querySelector("main");
let drawnHash = null;
let drawnFilters = null;

function render() {
  if (drawnHash !== null) notePlace(main);
  drawnHash = location.hash;
  readState();
  drawFilters();
  const file = currentFile();
  const filters = link({});
  const parts = (!file || filters !== drawnFilters) && filteredFiles();
  fill(main, file ? h("article.wide", fileView(file)) : h("article", overview(parts)));
  document.title = `${file?.path ?? report.title} · migrator`;
  byId("title").href = filters;
  if (filters !== drawnFilters) drawFileList(parts);
  drawnFilters = filters;
  markCurrentFile(file);
  const target = markTarget();
  if (visit.scroll === null && target) bringIntoView(target);
  else returnToPlace(main);
  if (document.activeElement === document.body) main.focus({ preventScroll: true });
  drawPosition();
}

function markTarget() {
  main.querySelector(".target")?.classList.remove("target");
  const target = byId(`change-${state.change}`) ?? byId("goal") ?? byId(`line-${state.line}`);
  target?.classList.add("target");
  return target;
}

const bringIntoView = (target) => target.scrollIntoView({ block: "start" });

/** The row that the reader is at: the target while it is in sight, or else the topmost. */
function rowInSight() {
  const top = main.querySelector(".file-heading")?.getBoundingClientRect().bottom;
  const isInSight = (row) => {
    const box = row.getBoundingClientRect();
    return box.bottom > top && box.top < innerHeight;
  };
  const target = main.querySelector(".target[data-line]");
  if (target && isInSight(target)) return target;
  return main.scrollTop > 0 ? [...main.querySelectorAll("[data-line]")].find(isInSight) : undefined;
}

/** Draws the same place anew, after a mark or the way of showing it has changed. */
function redraw() {
  const row = rowInSight();
  const top = row?.getBoundingClientRect().top;
  visit.keptLine = Number(row?.dataset.line);
  drawnFilters = null;
  const focused = document.activeElement.id;
  render();
  if (focused) byId(focused)?.focus({ preventScroll: true });
  drawProgress();
  const twin = row && (byId(row.id) ?? main.querySelector(`[data-line="${row.dataset.line}"]`));
  if (twin) main.scrollTop += twin.getBoundingClientRect().top - top;
}

let waiting = null;

/** Another tab sets many marks at once. */
function redrawSoon() {
  clearTimeout(waiting);
  waiting = setTimeout(redraw, 50);
}

function go(hash) {
  location.hash = hash;
  render();
}

function toggleReviewed() {
  const file = currentFile();
  if (!file) return;
  const wasReviewed = isReviewed(file);
  setMarked(file, !wasReviewed);
  if (wasReviewed && isReviewed(file)) remember(`accepted.${file.digest}`, null);
  redraw();
}

function toggleMechanical() {
  remember("mechanical", recall("mechanical") ? null : "shown");
  redraw();
}

function toggleUnified() {
  remember("view", isUnified() ? "sides" : "unified");
  redraw();
}

function toggleTheme() {
  const prefersDark = matchMedia("(prefers-color-scheme: dark)").matches;
  const current = recall("theme") ?? (prefersDark ? "dark" : "light");
  remember("theme", current === "dark" ? "light" : "dark");
  applyTheme();
}

function applyTheme() {
  document.documentElement.style.colorScheme = recall("theme") ?? "";
}

/** The files that pass the filters, after the current one or before it, the nearest first. */
function filesBeyond(step) {
  const listed = new Set(filteredFiles().map((part) => part.file));
  const here = report.files.indexOf(currentFile());
  const beyond = step > 0 ? report.files.slice(here + 1) : report.files.slice(0, Math.max(here, 0));
  return (step > 0 ? beyond : beyond.reverse()).filter((file) => listed.has(file));
}

function stepFile(step) {
  const [file] = filesBeyond(step);
  if (file) go(link({ file: file.path }));
}

/** Goes to the next change that is not folded away, in this file or in one after it. */
function stepChange(step) {
  const inOrder = (file) => (step > 0 ? changesToStopOn(file) : changesToStopOn(file).reverse());
  const current = currentFile();
  const row = rowInSight();
  const line = Number(row?.dataset.line ?? 0);
  const isAt = (change) => row?.matches(".target") && row.id === `change-${change.id}`;
  const isAhead = (change) =>
    !isAt(change) && (step > 0 ? firstLine(change) >= line : firstLine(change) < line);
  const next = current && inOrder(current).find(isAhead);
  if (next) {
    history.replaceState(history.state, "", link({ file: current.path, change: next.id }));
    drawnHash = location.hash;
    readState();
    drawPosition();
    return bringIntoView(markTarget());
  }
  for (const file of filesBeyond(step)) {
    const [change] = inOrder(file);
    if (change) return go(link({ file: file.path, change: change.id }));
  }
  drawPosition(step > 0 ? "No more changes" : "No earlier changes");
}

/** Among the changes that `n` stops on. */
function drawPosition(sign) {
  const file = currentFile();
  const stops = state.change ? filteredFiles().flatMap((part) => changesToStopOn(part.file)) : [];
  const at = stops.findIndex((change) => change.file === file && change.id === state.change) + 1;
  fill(byId("position"), at > 0 && `${number(at)} of ${number(stops.length)}`, sign && chip("bold", sign));
}

const KEYS = {
  j: () => stepFile(1),
  k: () => stepFile(-1),
  n: () => stepChange(1),
  p: () => stepChange(-1),
  r: toggleReviewed,
  m: toggleMechanical,
  u: toggleUnified,
  o: () => go(link({})),
  t: toggleTheme,
  "/": () => byId("search").select(),
  "?": () => byId("help").showModal(),
};

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || byId("help").open) return;
  if (event.target === byId("search")) {
    if (event.key === "Enter" && state.search) firstFound()?.click();
    if (["Enter", "Escape"].includes(event.key)) main.focus();
  } else if (Object.hasOwn(KEYS, event.key)) {
    event.preventDefault(); // In a dropdown, the letter would choose an option.
    KEYS[event.key]();
  }
}

function start() {
  setUpFilters();
  byId("title").textContent = report.title;
  byId("trees").textContent = [...new Set([report.old, report.new])].join("  →  ");
  byId("theme").addEventListener("click", toggleTheme);
  byId("help-button").addEventListener("click", KEYS["?"]);
  addEventListener("keydown", onKey);
  addEventListener("hashchange", () => location.hash !== drawnHash && render());
  // A link to the current address does nothing by itself, even if its target is out of sight.
  addEventListener("click", ({ target }) => {
    if (target.closest("a")?.hash === drawnHash && markTarget()) bringIntoView(markTarget());
  });
  addEventListener("pagehide", () => {
    notePlace(main);
    storeVisits();
  });
  addEventListener("storage", ({ key }) => {
    if (key === null) remembered.clear();
    else remembered.delete(key.replace("migrator.1.", ""));
    redrawSoon();
  });
  history.scrollRestoration = "manual";
  applyTheme();
  drawProgress();
  render();
}

start();
