// The diff of one file, side by side or unified, with tests, findings and verdicts at their lines.

const CONTEXT = 3;
const PYTHON = /(^|\/)[^./]*$|\.(pyw?|ipynb)$/i;

/** One row for each line, or pair of lines. `old` and `new` are indices; `line` is in the original. */
function diffRows(file, oldLines, unified) {
  const rows = [];
  const newLines = [];
  let old = 0;
  const keepUpTo = (end, change) => {
    for (; old < end; old++) {
      rows.push({ old, new: newLines.push(oldLines[old]) - 1, line: old + 1, change });
    }
  };
  for (const change of file.changes) {
    keepUpTo(change.blocks[0][0]);
    const top = rows.length;
    const words = { old: [], new: [] };
    for (const [start, removed, added] of change.blocks) {
      keepUpTo(start, change);
      const delay = unified ? removed : 0;
      for (let i = 0; i < Math.max(removed, delay + added.length); i++) {
        const row = {
          old: i < removed ? old++ : null,
          new: i >= delay && i - delay < added.length ? newLines.push(added[i - delay]) - 1 : null,
          line: start + Math.min(i + 1, removed || 1),
          change,
          differs: true,
        };
        for (const side of ["old", "new"]) if (row[side] !== null) words[side].push(row[side]);
        rows.push(row);
      }
    }
    rows[top].starts = words;
  }
  keepUpTo(oldLines.length);
  return { rows, newLines };
}

/** `goal` names what has to be in view: a `change`, a `line`, a `new` line, a `unit` or a `run`. */
function diffTable(file, goal) {
  const unified = isUnified();
  const oldLines = linesOf(file);
  const { rows, newLines } = diffRows(file, oldLines, unified);
  const tokens = { old: oldLines, new: newLines };
  for (const side of ["old", "new"]) tokens[side] = highlight(tokens[side], PYTHON.test(file.path));
  annotate(file, rows);
  const columns = unified ? 3 : 4;
  const across = (selector, attributes, ...content) =>
    h(selector, attributes, h("td", { colspan: columns }, content));

  const lineCells = (row) => {
    const tone = (side) => (row.differs ? { old: "removed", new: "added" }[side] : "");
    const line = (side, as = side) =>
      h(`td.line.${tone(as)}`, row[side] !== null && String(row[side] + 1));
    const code = (side) => h(`td.code.${tone(side)}`, codeNodes(tokens[side][row[side]]));
    if (unified) {
      const side = row.old === null ? "new" : "old";
      return [line("old", side), line("new", side), code(side)];
    }
    return ["old", "new"].map((side) =>
      row[side] === null ? [h("td.line.empty"), h("td.code.empty")] : [line(side), code(side)],
    );
  };

  const isGoal = (row) => row.runs?.includes(goal.run) || (row.new !== null && row.new + 1 === goal.new);
  const draw = (row) => {
    if (row.starts) {
      markChangedWords(
        ...["old", "new"].map((side) => row.starts[side].map((i) => tokens[side][i])),
      );
    }
    const at = { "data-line": row.line };
    return [
      row.units?.map((unit) =>
        across("tr.unit", { ...at, id: unit === goal.unit && "goal" }, banner(unit)),
      ),
      row.starts &&
        across("tr.hunk", { ...at, id: `change-${row.change.id}` }, changeHeading(row.change)),
      h(
        `tr.${row.runs ? "parted" : ""}`,
        {
          ...at,
          id: isGoal(row) ? "goal" : row.old !== null && `line-${row.line}`,
        },
        lineCells(row),
      ),
      row.findings?.map((each) =>
        across("tr.note", at, chip("bad", each.cause), prose(each.message)),
      ),
      row.runs?.map((run) => across("tr.note", at, runDetails(run))),
    ];
  };

  const inView = changesInView(file);
  const whole = goal.unit ?? (goal.run?.unit.file === file ? goal.run.unit : null);
  const isWanted = (row) =>
    (row.change && (inView.has(row.change) || row.change === goal.change)) ||
    row.findings ||
    row.runs ||
    isGoal(row) ||
    row.units?.some(needsAttention) ||
    [goal.line, visit.keptLine].includes(row.line) ||
    (whole && holds(whole, row.line));
  const { opened } = visit;
  const parts = stretches(rows, isWanted).map(({ shown, rows }) => {
    const body = h("tbody");
    const key = `fold ${rows[0].line} ${rows.at(-1).line}`;
    const unfold = () => fill(body, rows.map(draw));
    if (shown || opened.has(key)) return unfold();
    const button = h(
      "button",
      { onclick: () => opened.set(key, true) && unfold() },
      foldLabel(rows),
    );
    return fill(body, across("tr.fold", {}, button));
  });
  const widths = (unified ? ["line", "line", ""] : ["line", "", "line", ""]).map((c) =>
    h(`col.${c}`),
  );
  return h(`table.diff.${unified ? "unified" : ""}`, h("colgroup", widths), parts);
}

const linesOf = (file) => file.text.split("\n").slice(0, -1);

/** Gives each row the tests that start at it, its findings, and the runs whose values part there. */
function annotate(file, rows) {
  const first = new Map(rows.toReversed().map((row) => [row.line, row]));
  const bySide = (side) => new Map(rows.map((row) => [row[side], row]));
  const at = { old: bySide("old"), new: bySide("new") };
  const add = (row, name, item) => row && (row[name] ??= []).push(item);
  for (const unit of file.units) if (unit.line) add(first.get(unit.first), "units", unit);
  for (const each of file.findings) add(at.old.get(each.place.line - 1), "findings", each);
  for (const run of file.partings) add(at[run.parting.side].get(run.parting.line - 1), "runs", run);
}

/** Splits rows into stretches to show and to fold. No change is cut in two, or from its test. */
function stretches(rows, isWanted) {
  const shown = new Array(rows.length).fill(false);
  rows.forEach((row, i) => {
    if (!isWanted(row)) return;
    shown[i] = true;
    for (const step of [-1, 1]) {
      for (let d = 1; d <= CONTEXT && rows[i + d * step] && !rows[i + d * step].change; d++) {
        const { units } = rows[i + d * step];
        if (units && step > 0) break;
        shown[i + d * step] = true;
        if (units) break;
      }
    }
  });
  let top = null;
  rows.forEach((row, i) => {
    if (row.units) top = i;
    if (shown[i] && top !== null && holds(rows[top].units[0], row.line)) shown[top] = true;
  });
  const changes = new Set(rows.filter((row, i) => shown[i]).map((row) => row.change));
  const result = [];
  rows.forEach((row, i) => {
    const isShown = shown[i] || Boolean(row.change && changes.has(row.change));
    if (result.at(-1)?.shown !== isShown) result.push({ shown: isShown, rows: [] });
    result.at(-1).rows.push(row);
  });
  // A fold that hides no more than its own height is no help.
  for (const part of result) {
    part.shown ||= part.rows.length < 3 && !part.rows.some((row) => row.change || row.units);
  }
  return result;
}

function foldLabel(rows) {
  const changes = rows.filter((row) => row.starts).map((row) => row.change);
  if (!changes.length) return plural(rows.length, "unchanged line");
  const noun = changes.every((change) => change.mechanical) ? "mechanical change" : "other change";
  const rules = [...new Set(changes.flatMap((change) => change.rules))].join(", ");
  const lines = rows.at(-1).line - rows[0].line + 1;
  return `${plural(lines, "line")} with ${plural(changes.length, noun)}${rules && ` (${rules})`}`;
}

const banner = (unit) => [
  h("a.name", { href: unitLink(unit) }, unit.name),
  unitChips(unit),
  unit.attempt ? attemptDetails(unit) : unitReason(unit),
  unit.runs
    .filter((run) => run.verdict !== "equivalent" && run.parting?.file !== unit.file.path)
    .map(runDetails),
];

function changeHeading(change) {
  const { file, id, kind, rules } = change;
  const why = (name) => h("p", h("b", `${name}: `), prose(report.rules[name]?.why ?? ""));
  // Where nothing was run, no change has evidence, and the overview says so once.
  const isTelling = kind !== "unverified" || report.devices.length > 0;
  const summary = [
    rules.filter((name) => report.rules[name]).map((name) => chip("rule", name)),
    Boolean(state.rule) && !rules.includes(state.rule) && chip("default", "context"),
    isTelling && chip(kind, isAccepted(change) ? "accepted" : KINDS[kind].label),
  ];
  return h(
    "div",
    h("a", { href: link({ file: file.path, change: id }), title: "Link to this change" }, "#"),
    rules.some((name) => report.rules[name]) && kind !== "edited"
      ? disclosure(".why", `why ${id}`, [summary, "Why it is safe"], false, () =>
          h("div", rules.map(why)),
        )
      : summary,
  );
}
