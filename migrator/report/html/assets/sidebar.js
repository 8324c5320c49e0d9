// The filters, the list of files with what a search found in them, and the count of reviewed ones.

const nav = document.querySelector("nav");
const MOST_TESTS_FOUND = 100;

function setUpFilters() {
  const all = (name) => report.files.flatMap((file) => file[name]);
  const [units, changes, findings] = ["units", "changes", "findings"].map(all);
  const sorted = (names) => [...new Set(names)].filter(Boolean).sort();
  const among = (order, names) => order.filter(Set.prototype.has, new Set(names));
  const offer = (name, everything, values, label = String) => {
    const options = values.map((value) => h("option", { value }, label(value)));
    fill(byId(name), h("option", { value: "" }, everything), options).hidden = !values.length;
  };
  offer(
    "rule",
    "All rules",
    sorted([...Object.keys(report.rules), ...findings.map((f) => f.rule)]),
  );
  offer("cause", "All causes", sorted([...findings, ...units].map((each) => each.cause)));
  const verdicts = units.flatMap((u) => [u.mode, u.rung, ...u.runs.map((run) => run.verdict)]);
  if (units.some(needsAttention)) verdicts.push(NOT_EQUIVALENT);
  const order = [NOT_EQUIVALENT, ...VERDICTS, ...MODES, ...RUNGS, "default"];
  offer("verdict", "All tests", among(order, verdicts), inWords);
  const kinds = among(
    Object.keys(KINDS),
    changes.map((change) => change.kind),
  );
  offer("kind", "All kinds", kinds, (kind) => KINDS[kind].label);
  for (const name of FILTERS) {
    byId(name).addEventListener("input", ({ target }) => {
      const value = target.type === "checkbox" ? target.checked && "yes" : target.value;
      history.replaceState(null, "", link({ file: currentFile()?.path, [name]: value }));
      render();
    });
  }
}

function drawFilters() {
  for (const name of FILTERS) {
    const control = byId(name);
    if (control.type === "checkbox") control.checked = Boolean(state[name]);
    else if (control.value !== (state[name] ?? "")) control.value = state[name] ?? "";
  }
}

function drawFileList(parts) {
  const search = searched();
  let room = MOST_TESTS_FOUND;
  const found = ({ file, units }) => {
    if (!search.text || isNamed(file, search)) return null;
    const shown = units.slice(0, room);
    room -= shown.length;
    return shown.map((unit) => h("a.found", { href: unitLink(unit), title: unit.name }, unit.name));
  };
  const sections = [...Map.groupBy(parts, (part) => part.file.group)].map(
    ([group, parts], position) =>
      h(
        "details",
        { open: group < KINDS.mechanical.group || position === 0 || Boolean(search.text) },
        h("summary", GROUPS[group], h("span.count", number(parts.length))),
        parts.map((part) => [fileLink(part, search), found(part)]),
      ),
  );
  fill(
    nav,
    h(
      "div.top",
      h("a.overview", { href: link({}) }, "Overview"),
      isFiltered() && h("a", { href: "#", id: "clear" }, "Clear filters"),
    ),
    sections,
  );
}

function fileLink(part, search) {
  const { file, changes, isNarrowed } = part;
  const cut = file.path.lastIndexOf("/") + 1;
  const problems = problemCount(part);
  const count = problems || changes.filter((c) => isNarrowed || c.kind !== "mechanical").length;
  const heading = search.cell ? linesOf(file).indexOf(`# ── cell ${search.cell} ──`) + 1 : 0;
  file.link = h(
    `a.file.${isReviewed(file) ? "reviewed" : ""}`,
    {
      href: link({ file: file.path, line: search.line && heading + search.line }),
      title: file.path,
    },
    h("span.name", file.path.slice(cut), h("small", file.path.slice(0, cut))),
    count > 0 && h(`span.count.${problems ? "bad" : ""}`, number(count)),
  );
  return file.link;
}

/** The file whose whole path was given comes before those whose paths only hold it. */
function firstFound() {
  const { text } = searched();
  const exact = report.files
    .filter((file) => file.link?.isConnected && `/${text}`.endsWith(`/${file.path.toLowerCase()}`))
    .sort((a, b) => b.path.length - a.path.length);
  return exact[0]?.link ?? nav.querySelector(".found") ?? nav.querySelector(".file");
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
  const files = report.files.filter((file) => file.group < UNCHANGED);
  const done = files.filter(isReviewed).length;
  byId("reviewed-count").textContent = `${number(done)} of ${number(files.length)} reviewed`;
  const changes = files.flatMap((file) => file.changes);
  const seen = changes.filter((change) => isMarked(change.file) || isAccepted(change)).length;
  byId("accepted-count").textContent = `${number(seen)} of ${plural(changes.length, "change")}`;
  Object.assign(byId("reviewed-bar"), { max: changes.length || 1, value: seen });
}
