// The report's facts, the filters and place (kept in the address), and what the browser remembers.

const report = JSON.parse(byId("content").textContent);
const FILTERS = ["path", "rule", "verdict"];
const MODES = ["eager", "graph"];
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
const GROUPS = ["Needs a person", "To review", "Mechanical changes only", "Unchanged"];

const isMechanical = (block) => block.mechanical;
const needsAttention = (test) => test.runs.some((run) => run.attention);

/** A helper that is added to many files needs reading once, and an added import not at all. */
function markMechanical(blocks) {
  const helpers = new Set();
  for (const block of blocks.filter((block) => block.rules.length > 0)) {
    block.mechanical = block.rules.every((rule) => report.rules[rule]?.mechanical);
    if (block.removed) continue;
    const lines = block.added.filter((line) => !/^(import |from |$)/.test(line));
    const code = lines.map((line) => line.trim()).join("\n");
    block.mechanical ||= !code || helpers.has(code);
    if (/^(def|class) /m.test(code)) helpers.add(code);
  }
}

markMechanical(report.files.flatMap((file) => file.blocks));
for (const file of report.files) {
  file.problems = file.findings.length + file.tests.filter(needsAttention).length;
  file.group = file.problems
    ? 0
    : !file.blocks.length
      ? 3
      : file.blocks.every(isMechanical)
        ? 2
        : 1;
}
report.files.sort((a, b) => a.group - b.group);

let state = {};

function readState() {
  state = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

/** The address of a place, under the current filters unless `changes` has others. */
function link(changes) {
  const filters = Object.fromEntries(FILTERS.map((name) => [name, state[name]]));
  const entries = Object.entries({ ...filters, ...changes }).filter(([, value]) => value);
  return `#${new URLSearchParams(entries)}`;
}

const currentFile = () => report.files.find((file) => file.path.toWellFormed() === state.file);

const testMatches = (test) =>
  !state.verdict ||
  test.mode === state.verdict ||
  test.runs.some((run) => run.verdict === state.verdict);

const findingMatches = (finding) => !state.rule || finding.rule === state.rule;

const filteredFiles = () =>
  report.files.filter(
    (file) =>
      file.path.toLowerCase().includes((state.path ?? "").toLowerCase()) &&
      (!state.rule ||
        Object.hasOwn(file.rules, state.rule) ||
        file.findings.some(findingMatches)) &&
      (!state.verdict || file.tests.some(testMatches)),
  );

// Where storage is refused, as in a sandboxed frame, marks last until the page is closed.
const remembered = new Map();

function recall(key) {
  if (remembered.has(key)) return remembered.get(key);
  try {
    return localStorage.getItem(`migrator.1.${key}`);
  } catch {
    return null;
  }
}

function remember(key, value) {
  remembered.set(key, value);
  try {
    if (value) localStorage.setItem(`migrator.1.${key}`, value);
    else localStorage.removeItem(`migrator.1.${key}`);
  } catch {
    // `remembered` has it.
  }
}

// A mark belongs to a file's content, so a later report keeps it only while that is the same.
const isReviewed = (file) => Boolean(recall(`reviewed.${file.digest}`));
const setReviewed = (file, value) => remember(`reviewed.${file.digest}`, value ? "yes" : null);
