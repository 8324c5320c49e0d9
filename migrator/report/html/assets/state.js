// The filters and the place, which are kept in the address, and what the filters let through.

const FILTERS = ["search", "rule", "cause", "verdict", "kind", "unreviewed"];

let state = {};

function readState() {
  state = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  enterVisit();
}

/** The address of a place, under the current filters unless `changes` has others. */
function link(changes) {
  const filters = Object.fromEntries(FILTERS.map((name) => [name, state[name]]));
  const entries = Object.entries({ ...filters, ...changes }).filter(([, value]) => value);
  return `#${new URLSearchParams(entries)}`;
}

const unitLink = (unit) => link({ file: unit.file.path, test: unit.name });

/** Leads to the line where the values part or the run failed. */
const lineLink = ({ parting, id, device }) => link({ file: parting.file, run: id, device });

/** A script's curves come before its line. */
const runLink = (run) =>
  run.parting && !run.script?.curves.length ? lineLink(run) : unitLink(run.unit);

const placeLink = ({ file, line, label, side }, text = label) =>
  file === null
    ? h("span.place", text)
    : h("a.place", { href: link({ file, [side === "new" ? "new" : "line"]: line }) }, text);

const currentFile = () => fileAt(state.file);
const isFiltered = () => FILTERS.some((name) => state[name]);

/** A place may be pasted as the terminal prints it: under its folder, and with its message. */
function searched() {
  const text = (state.search ?? "").trim().toLowerCase();
  const [, path, line, cell] = /^(.*?[^:]):(\d+)(?:\W+cell (\d+))?(?:\W.*)?$/.exec(text) ?? [];
  return path && !path.includes("::") ? { text: path, line: Number(line), cell } : { text };
}

function isNamed(file, { text }) {
  const path = file.path.toLowerCase();
  return path.includes(text) || text.endsWith(`/${path}`);
}

const hasName = (unit, { text }) =>
  [`${unit.file.path}::${unit.name}`, ...unit.runs.map((run) => run.id)].some((id) =>
    id.toLowerCase().replaceAll("::", ".").includes(text.replaceAll("::", ".")),
  );

const hasVerdict = (unit, name) =>
  name === NOT_EQUIVALENT
    ? needsAttention(unit)
    : unit.mode === name || unit.rung === name || unit.runs.some((run) => run.verdict === name);

/** The part of a file that passes every filter, or null. */
function filtered(file, search = searched()) {
  let { units, changes, findings } = file;
  let isNarrowed = false;
  const keepUnits = (isWanted) => {
    const kept = new Set((units = units.filter(isWanted)));
    changes = changes.filter((change) => kept.has(change.unit));
    findings = findings.filter(({ place }) => units.some((unit) => holds(unit, place.line)));
    isNarrowed = true;
  };
  const keep = (isWantedChange, isWantedFinding) => {
    changes = changes.filter(isWantedChange);
    findings = findings.filter(isWantedFinding);
    const changed = new Set(changes.map((change) => change.unit));
    units = units.filter((u) => changed.has(u) || findings.some((f) => holds(u, f.place.line)));
    isNarrowed = true;
  };
  const { rule, cause, verdict, kind } = state;
  if (!isNamed(file, search)) keepUnits((unit) => !search.line && hasName(unit, search));
  if (verdict) keepUnits((unit) => hasVerdict(unit, verdict));
  if (cause && Object.hasOwn(report.causes, cause)) keepUnits((unit) => unit.cause === cause);
  else if (cause) keep(never, (finding) => finding.cause === cause);
  if (rule)
    keep(
      ({ rules }) => rules.includes(rule),
      (finding) => finding.rule === rule,
    );
  if (kind) keep((change) => change.kind === kind, never);
  if (state.unreviewed) changes = changes.filter((change) => !isAccepted(change));
  if (isNarrowed && !(units.length + changes.length + findings.length)) return null;
  return { file, units, changes, findings, isNarrowed };
}

const never = () => false;

function filteredFiles() {
  const search = searched();
  return report.files
    .filter((file) => !state.unreviewed || (file.group < UNCHANGED && !isReviewed(file)))
    .map((file) => filtered(file, search))
    .filter(Boolean);
}

/** The changes that are in view from the start, rather than folded away. */
function changesInView(file) {
  const part = filtered(file);
  if (!part) return new Set();
  if (state.rule) {
    const units = new Set(part.changes.map((change) => change.unit));
    const rest = file.changes.filter((c) => c.with.includes(state.rule) && units.has(c.unit));
    return new Set([...part.changes, ...rest]);
  }
  if (part.isNarrowed || recall("mechanical") || file.group === KINDS.mechanical.group) {
    return new Set(part.changes);
  }
  return new Set(part.changes.filter((c) => c.kind !== "mechanical" && !isAccepted(c)));
}

/** Those that `n` stops on. Under a rule, the rest of its conversions is only context. */
function changesToStopOn(file) {
  const inView = changesInView(file);
  const isMeant = (change) => !state.rule || change.rules.includes(state.rule);
  return file.changes.filter((change) => inView.has(change) && isMeant(change));
}
