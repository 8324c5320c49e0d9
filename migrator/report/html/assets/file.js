// The page of one file: its findings, its scripts and tests, and its diff.

/** What the address points at in a file, and what to say if that is not in this report. */
function goalIn(file) {
  const line = Number(state.line);
  const goal = {
    change: file.changes.find((change) => change.id === state.change),
    unit: file.units.find((unit) => unit.name.toWellFormed() === state.test),
    run: file.partings.find((r) => r.id.toWellFormed() === state.run && r.device === state.device),
    line: line >= 1 && line <= Math.max(linesOf(file).length, 1) ? line : undefined,
  };
  const lost = [
    state.change && !goal.change && "change",
    state.test && !goal.unit && "test",
    state.run && !goal.run && "difference",
    state.line && !goal.line && "line",
  ].find(Boolean);
  return { ...goal, lost };
}

const lostNotice = (what) =>
  h(
    "p.notice.lost",
    { role: "alert" },
    `This report does not have the ${what} that the link points to. It may be from another run.`,
  );

function fileView(file) {
  const goal = goalIn(file);
  const part = filtered(file) ?? { units: [], findings: [] };
  const mechanical = file.changes.filter((change) => change.kind === "mechanical").length;
  const toggle = (id, label, checked, onchange) =>
    h("label.toggle", h("input", { id, type: "checkbox", checked, onchange }), label);
  const units = [...new Set([...part.units, goal.unit])].filter(Boolean);
  return [
    h(
      "div.file-heading",
      h("h1", file.path),
      h("span.chip", file.status),
      h("span.spacer"),
      mechanical > 0 &&
        file.group < KINDS.mechanical.group &&
        toggle(
          "mechanical",
          `Show ${number(mechanical)} mechanical`,
          Boolean(recall("mechanical")),
          toggleMechanical,
        ),
      toggle("unified", "Unified", isUnified(), toggleUnified),
      toggle("reviewed", "Reviewed", isReviewed(file), toggleReviewed),
    ),
    goal.lost && lostNotice(goal.lost),
    part.findings.length > 0 &&
      h(
        "section.card.attention",
        h("h2", "Needs a person"),
        shortList("ul.problems", "findings", part.findings, 5, findingItem),
      ),
    libraryCard(file.graphFunctions),
    units.filter(isScript).map((unit) => scriptCard(unit, goal)),
    units.some(isTest) && testList(file, units.filter(isTest), goal),
    file.text || file.changes.length
      ? h("section.card.flush", diffTable(file, goal))
      : h("p.quiet.card", "No text of this file is in the report."),
  ];
}

const findingItem = (finding) =>
  h(
    "li",
    placeLink(
      finding.place,
      finding.place.label.slice(finding.file.path.length).replace(":", "line "),
    ),
    h("p", chip("bad", finding.cause), prose(finding.message)),
  );

const scriptCard = (unit, goal) =>
  h(
    "section.card.script",
    { id: unit === goal.unit && "goal" },
    h("h2", unit.runs[0].script.kind === "notebook" ? "Notebook" : "Script"),
    unit.runs.map((run) => [runDetails(run), scriptDetails(run.script)]),
  );

function testList(file, tests, goal) {
  tests.sort((a, b) => needsAttention(b) - needsAttention(a));
  const counts = tally(
    tests.flatMap((test) => [test.mode, test.rung, ...new Set(test.runs.map((r) => r.verdict))]),
  );
  const summary = [
    h("h2", plural(tests.length, "test")),
    [...MODES, ...RUNGS, ...VERDICTS]
      .filter((name) => counts.has(name))
      .map((name) => chip(name, `${number(counts.get(name))} ${name}`)),
  ];
  // A test that has lines in the diff is explained there.
  const isPlaced = (test) => Boolean(test.line && file.text);
  const item = (test) =>
    h(
      "li",
      { id: test === goal.unit && !isPlaced(test) && "goal" },
      h("a.name", { href: unitLink(test) }, test.name),
      unitChips(test),
      unitReason(test),
      !isPlaced(test) && test.runs.filter((run) => run.verdict !== "equivalent").map(runDetails),
    );
  const open =
    !file.changes.length || tests.some(needsAttention) || (goal.unit && !isPlaced(goal.unit));
  return disclosure(".card.tests", "tests", summary, Boolean(open), () => h("ul", tests.map(item)));
}
