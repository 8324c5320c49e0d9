// The report's facts, with the links between them that JSON cannot hold.

const report = JSON.parse(byId("content").textContent);
const MODES = ["eager", "graph", "both-modes"];
const RUNGS = ["bold", "proved"];
const WORDS = { bold: "kept on evidence", proved: "safe without a run" };
const inWords = (name) => WORDS[name] ?? name.replace("not-", "not ");
const VERDICTS = [
  "equivalent",
  "different",
  "missing",
  "crashed",
  "timeout",
  "inconclusive",
  "baseline-failed",
  "skipped",
];
const NOT_EQUIVALENT = "not-equivalent";

// The kinds of change, in the order in which to read them, each with the group of its file.
const KINDS = {
  edited: { label: "edited by hand", group: 1 },
  native: { label: "native, verified", group: 1 },
  bold: { label: WORDS.bold, group: 1 },
  message: { label: "changed message", group: 1 },
  unverified: { label: "no evidence", group: 2 },
  verified: { label: "verified", group: 3 },
  mechanical: { label: "mechanical", group: 4 },
};
const GROUPS = [
  "Needs a person",
  "To read in full",
  "Without evidence",
  "Verified",
  "Mechanical changes only",
  "Unchanged",
];
const UNCHANGED = GROUPS.length - 1;

const needsAttention = (unit) => unit.runs.some((run) => run.attention);
const isScript = (unit) => Boolean(unit.runs[0]?.script);
const isTest = (unit) => !unit.users && !isScript(unit);
const holds = (unit, line) => unit.first <= line && line <= unit.last;
const firstLine = (change) => change.blocks[0][0] + 1;

/** A test with parameters counts once for each, on however many devices it ran. */
const countTests = (runs) => new Set(runs.map((run) => run.id)).size;

/** Where the values of a run part, in the original if it has that step, or else where it failed. */
const partingOf = ({ divergence, failure }) =>
  [divergence?.old?.place, divergence?.new?.place, failure].find((place) => place?.file) ?? null;

const filesByPath = new Map(report.files.map((file) => [file.path.toWellFormed(), file]));
const fileAt = (path) => filesByPath.get(path?.toWellFormed());

for (const file of report.files) file.partings = [];
for (const file of report.files) {
  for (const change of file.changes) change.unit = file.units[change.unit] ?? null;
  for (const item of [...file.changes, ...file.findings, ...file.units]) item.file = file;
  file.edits ??= [];
  for (const unit of file.units) {
    for (const run of unit.runs) {
      run.unit = unit;
      run.parting = partingOf(run);
      if (run.parting) fileAt(run.parting.file).partings.push(run);
    }
  }
  file.group =
    file.findings.length || file.units.some(needsAttention)
      ? 0
      : file.changes.reduce((least, { kind }) => Math.min(least, KINDS[kind].group), UNCHANGED);
  if (file.edits.length) file.group = Math.min(file.group, KINDS.edited.group);
  file.isRoutine = file.changes.every((change) => change.mechanical);
}
report.files.sort((a, b) => a.group - b.group || a.isRoutine - b.isRoutine);
