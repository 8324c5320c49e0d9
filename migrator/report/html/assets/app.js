// The frame around the views: file list, filters, keys and theme.

const main = document.querySelector("main");
const nav = document.querySelector("nav");
let drawnHash = null;
let drawnFilters = null;

function render() {
  drawnHash = location.hash;
  readState();
  for (const name of FILTERS) {
    if (byId(name).value !== (state[name] ?? "")) byId(name).value = state[name] ?? "";
  }
  const file = currentFile();
  fill(
    main,
    h(file ? "article.wide" : "article", file ? fileView(file) : overview(filteredFiles())),
  );
  document.title = `${file?.path ?? report.title} · migrator`;
  byId("title").href = link({});
  const filters = link({});
  if (filters !== drawnFilters) drawFileList();
  drawnFilters = filters;
  markCurrentFile(file);
  showTarget();
}

function showTarget() {
  main.querySelector(".target")?.classList.remove("target");
  const target =
    byId(`hunk-${state.hunk}`) ?? byId(`line-${state.line}`)?.parentElement ?? byId("chosen-test");
  target?.classList.add("target");
  if (target) target.scrollIntoView({ block: "center" });
  else main.scrollTop = 0;
}

function go(hash) {
  location.hash = hash;
  render();
}

function drawFileList() {
  const groups = Map.groupBy(filteredFiles(), (file) => file.group);
  const sections = [...groups].map(([group, files], position) =>
    h(
      "details",
      { open: group < 2 || position === 0 },
      h("summary", GROUPS[group], h("span.count", number(files.length))),
      files.map(fileLink),
    ),
  );
  const isFiltered = FILTERS.some((name) => state[name]);
  fill(
    nav,
    h(
      "div.top",
      h("a.overview", { href: link({}) }, "Overview"),
      isFiltered && h("a", { href: "#", id: "clear" }, "Clear filters"),
    ),
    sections,
  );
}

function fileLink(file) {
  const cut = file.path.lastIndexOf("/") + 1;
  const count = file.problems || file.blocks.filter((block) => !isMechanical(block)).length;
  file.link = h(
    `a.file.${isReviewed(file) ? "reviewed" : ""}`,
    { href: link({ file: file.path }), title: file.path },
    h("span.name", file.path.slice(cut), h("small", file.path.slice(0, cut))),
    count > 0 && h(`span.count.${file.problems ? "bad" : ""}`, number(count)),
  );
  return file.link;
}

function markCurrentFile(file) {
  nav.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const item = file ? file.link : nav.querySelector(".overview");
  if (!item?.isConnected) return;
  item.setAttribute("aria-current", "page");
  if (file) item.closest("details").open = true;
  item.scrollIntoView({ block: "nearest" });
}

function drawProgress() {
  const files = report.files.filter((file) => file.group < 3);
  const done = files.filter(isReviewed).length;
  byId("reviewed-count").textContent = `${number(done)} of ${number(files.length)} reviewed`;
  Object.assign(byId("reviewed-bar"), { max: files.length || 1, value: done });
}

function toggleReviewed() {
  const file = currentFile();
  if (!file) return;
  setReviewed(file, !isReviewed(file));
  byId("reviewed").checked = isReviewed(file);
  file.link?.classList.toggle("reviewed", isReviewed(file));
  drawProgress();
}

function toggleMechanical() {
  remember("mechanical", recall("mechanical") ? null : "shown");
  render();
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

function stepFile(step) {
  const files = filteredFiles();
  const file = files[files.indexOf(currentFile()) + step];
  if (file) go(link({ file: file.path }));
}

/** Goes to the next change that is not folded away, in this file or in one after it. */
function stepHunk(step) {
  const files = filteredFiles();
  const current = currentFile();
  for (let i = Math.max(files.indexOf(current), 0); files[i]; i += step) {
    const file = files[i];
    const outside = step > 0 ? 0 : file.blocks.length + 1;
    let hunk = (file === current ? Number(state.hunk) || 0 : outside) + step;
    while (file.blocks[hunk - 1] && !standsOut(file, file.blocks[hunk - 1])) hunk += step;
    if (!file.blocks[hunk - 1]) continue;
    const hash = link({ file: file.path, hunk });
    if (file !== current) return go(hash);
    history.replaceState(null, "", (drawnHash = hash));
    readState();
    return showTarget();
  }
}

const KEYS = {
  j: () => stepFile(1),
  k: () => stepFile(-1),
  n: () => stepHunk(1),
  p: () => stepHunk(-1),
  r: toggleReviewed,
  m: toggleMechanical,
  o: () => go(link({})),
  t: toggleTheme,
  "/": () => byId("path").select(),
  "?": () => byId("help").showModal(),
};

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || byId("help").open) return;
  if (event.target.matches("input[type=search], select")) {
    if (["Enter", "Escape"].includes(event.key)) main.focus();
  } else if (Object.hasOwn(KEYS, event.key)) {
    event.preventDefault();
    KEYS[event.key]();
  }
}

function setUpFilter(name, everything, values) {
  const options = values.map((value) => h("option", { value }, value));
  fill(byId(name), h("option", { value: "" }, everything), options).hidden = !values.length;
}

function start() {
  const tests = report.files.flatMap((file) => file.tests);
  const seen = new Set(
    tests.flatMap((test) => [test.mode, ...test.runs.map((run) => run.verdict)]),
  );
  const rules = report.files.flatMap((file) => [
    ...Object.keys(file.rules),
    ...file.findings.map((finding) => finding.rule),
  ]);
  setUpFilter("rule", "All rules", [...new Set(rules)].sort());
  setUpFilter(
    "verdict",
    "All tests",
    [...VERDICTS, ...MODES].filter((name) => seen.has(name)),
  );
  for (const name of FILTERS) {
    byId(name).addEventListener("input", ({ target }) => {
      history.replaceState(null, "", link({ file: state.file, [name]: target.value }));
      render();
    });
  }
  byId("title").textContent = report.title;
  byId("trees").textContent = [...new Set([report.old, report.new])].join("  →  ");
  byId("theme").addEventListener("click", toggleTheme);
  byId("help-button").addEventListener("click", KEYS["?"]);
  addEventListener("keydown", onKey);
  addEventListener("hashchange", () => location.hash !== drawnHash && render());
  applyTheme();
  drawProgress();
  render();
  main.focus();
}

start();
