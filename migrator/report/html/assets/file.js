// The page of one file: its findings, its scripts and tests, and its diff.

/** What the address points at in a file, and what to say if that is not in this report. */
function goalIn(file) {
  const line = Number(state.line);
  const goal = {
    change: file.changes.find((change) => change.id === state.change),
    unit: file.units.find((unit) => unit.name.toWellFormed() === state.test),
    run: file.partings.find((r) => r.id.toWellFormed() === state.run && r.device === state.device),
    new: Number(state.new) || undefined,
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
    units.filter(isScript).map((unit) => scriptCard(unit, goal)),
    part.findings.length > 0 &&
      h(
        "section.card.attention",
        h("h2", "Needs a person"),
        shortList("ul.problems", "findings", part.findings, 5, findingItem),
      ),
    editsCard(file),
    replacedRunsCard(file.replaced),
    file.left.length + file.replaced.length > 0 && leftCard(file.left),
    libraryCard(file.graphFunctions),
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

const editsCard = (file) =>
  file.edits.length > 0 &&
  h(
    "section.card",
    { id: "edits" },
    h("h2", "Edited by hand", h("span.quiet", "the diff below has the file as it now is")),
    shortList("ul", "edits", file.edits, PLACES_SHOWN, ({ line, own, held }) =>
      h(
        "li.sides",
        h("div.side", h("p", h("b", "Migrated")), codeBlock(own.join("\n"))),
        excerpt("Edited", {
          place: { file: file.path, line, side: "new", label: `line ${line}` },
          source: held.join("\n"),
        }),
      ),
    ),
  );

function firstProblemLink(test) {
  const run = test.runs.find((each) => each.attention);
  return run ? runLink(run) : unitLink(test);
}

function testList(file, tests, goal) {
  tests.sort((a, b) => needsAttention(b) - needsAttention(a));
  const runs = tests.flatMap((test) => test.runs);
  const counts = tally(tests.flatMap((test) => [test.mode, test.rung]));
  for (const [name, alike] of ranked(runs, (run) => run.verdict)) counts.set(name, countTests(alike));
  const cases = countTests(runs) > tests.length && `${plural(countTests(runs), "case")} in all`;
  const summary = [
    h("h2", plural(tests.length, "test"), cases && h("span.quiet", cases)),
    [...MODES, ...RUNGS, ...VERDICTS]
      .filter((name) => counts.has(name))
      .map((name) => chip(name, `${number(counts.get(name))} ${inWords(name)}`)),
  ];
  // A test that has lines in the diff is explained there.
  const isPlaced = (test) => Boolean(test.line && file.text);
  const item = (test) =>
    h(
      "li",
      { id: test === goal.unit && !isPlaced(test) && "goal" },
      h("a.name", { href: firstProblemLink(test) }, test.name),
      unitChips(test),
      test.attempt ? attemptDetails(test) : unitReason(test),
      !isPlaced(test) && test.runs.filter((run) => run.verdict !== "equivalent").map(runDetails),
    );
  const open =
    !file.changes.length || tests.some(needsAttention) || (goal.unit && !isPlaced(goal.unit));
  return disclosure(".card.tests", "tests", summary, Boolean(open), () => h("ul", tests.map(item)));
}
