// The first page: causes, then where the tests stand, then the changes by rule.

function overview(parts) {
  const units = parts.flatMap((part) => part.units);
  const tests = units.filter(isTest);
  const held = tests.filter((test) => test.cause && test.mode === "graph");
  const changes = parts.flatMap((part) => part.changes);
  const problems = sum(parts, problemCount);
  return [
    state.file && lostNotice("file"),
    h("h1", headline(parts, problems)),
    h("p.quiet", evidence()),
    report.notes.length > 0 &&
      h(
        "div.notice",
        report.notes.map((note) => h("p", prose(note))),
      ),
    tiles(parts, changes),
    problemCard(parts),
    scriptList(units.filter(isScript)),
    graphCard(held),
    holderCard(held),
    leftCard(parts.flatMap((part) => part.file.left)),
    libraryCard(parts.flatMap((part) => (part.isNarrowed ? [] : part.file.graphFunctions))),
    tests.length > 0 && h("section.card", h("h2", "Where the tests stand"), chart(tests)),
    ruleTable(changes),
  ];
}

const problemCount = (part) =>
  part.findings.length + countTests(part.units.flatMap((u) => u.runs).filter((r) => r.attention));

function headline(parts, problems) {
  if (report.errors) return "Some files could not be written";
  if (!parts.length) return report.files.length ? "No file matches the filters" : "No files";
  const scope = isFiltered() ? " under these filters" : "";
  if (!problems) return `Nothing is left for a person${scope}`;
  return `${plural(problems, "thing")} ${problems === 1 ? "needs" : "need"} a person${scope}`;
}

const evidence = () =>
  report.baseline
    ? `The original ran on ${report.baseline}; the migration on ${report.target}.`
    : prose("The tests have not been run. `--verify` runs both suites and compares them.");

function tiles(parts, changes) {
  const counts = tally(changes.map((change) => change.kind));
  const labels = {
    edited: "edited by hand",
    native: "native and verified",
    bold: "kept on evidence",
    message: "to expected messages",
    unverified: "without evidence",
    verified: "verified",
    mechanical: report.devices.length ? "mechanical and verified" : "mechanical",
  };
  const changed = parts.filter((part) => part.changes.length).length;
  return h(
    "div.tiles",
    h("div.tile", h("b", number(changes.length)), `changes in ${plural(changed, "file")}`),
    Object.keys(KINDS)
      .filter((kind) => counts.has(kind))
      .map((kind) =>
        h(
          `a.tile.${kind}`,
          { href: link({ kind }) },
          h("b", number(counts.get(kind))),
          labels[kind],
        ),
      ),
  );
}

const scriptList = (scripts) =>
  scripts.length > 0 &&
  h(
    "section.card",
    { id: "scripts" },
    h("h2", "Scripts and notebooks"),
    shortList("ul.places", "scripts", scripts, PLACES_SHOWN, (unit) =>
      h(
        "li",
        h("a.place", { href: unitLink(unit) }, unit.name),
        verdictChips(unit.runs),
        h("span.reason", prose(unit.runs[0].reason)),
      ),
    ),
  );

function chart(tests) {
  const runs = tests.flatMap((test) => test.runs);
  return h(
    "div.chart",
    bar(
      "Mode",
      MODES,
      tests.map((test) => test.mode),
    ),
    tests.some((test) => RUNGS.includes(test.rung)) &&
      bar(
        "Level",
        [...RUNGS, "default"],
        tests.map((test) => test.rung),
      ),
    report.devices.map((device) =>
      bar(
        `On ${device}`,
        VERDICTS,
        runs.filter((run) => run.device === device).map((run) => run.verdict),
      ),
    ),
  );
}

function bar(label, order, values) {
  const counts = tally(values);
  const names = order.filter((name) => counts.has(name));
  const total = sum(names, (name) => counts.get(name));
  const text = (name) => `${number(counts.get(name))} ${inWords(name)}`;
  const segment = (name) =>
    h(`span.${name}`, { style: `flex-grow: ${counts.get(name)}`, title: text(name) });
  const key = (name) =>
    h(
      "a",
      { href: link({ verdict: name }) },
      h(`i.${name}`),
      text(name),
      h("span.quiet", `${((100 * counts.get(name)) / total).toFixed(1)}%`),
    );
  return (
    total > 0 && [
      h("b", label),
      h(
        "div",
        h("div.bar", { role: "img", "aria-label": names.map(text).join(", ") }, names.map(segment)),
        h("div.legend", names.map(key)),
      ),
    ]
  );
}

function ruleTable(changes) {
  const byRule = new Map(Object.keys(report.rules).map((name) => [name, []]));
  for (const change of changes) for (const name of change.rules) byRule.get(name)?.push(change);
  const rules = [...byRule]
    .map(([name, changes]) => ({ ...report.rules[name], name, changes }))
    .filter((rule) => rule.changes.length > 0 && [undefined, rule.name].includes(state.rule))
    .sort((a, b) => a.mechanical - b.mechanical || b.changes.length - a.changes.length);
  const additions = changes.filter((c) => canBeAccepted(c) && acceptedAs(c)[0] === ADDITIONS);
  if (additions.length) {
    const summary = "Imports that the rules above added, and helpers that another file has too.";
    rules.push({ name: ADDITIONS, summary, changes: additions });
  }
  const row = (rule) =>
    h(
      "tr",
      h("td.name", rule.why ? h("a", { href: link({ rule: rule.name }) }, rule.name) : rule.name),
      h("td.count", number(rule.changes.length)),
      h("td.reason", prose(rule.summary)),
      h(
        "td.accept",
        ["mechanical", "verified", "unverified"].map((kind) => acceptButton(rule, kind)),
      ),
    );
  return (
    rules.length > 0 &&
    h(
      "section.card",
      h("div.heading", h("h2", "Changes by rule"), acceptAllButton(changes)),
      h("table.rules", rules.map(row)),
    )
  );
}

function acceptAllButton(changes) {
  const isSafe = (c) => canBeAccepted(c) && c.kind !== "unverified";
  const files = new Set(changes.filter(isSafe).map((change) => change.file));
  const meant = [...files].flatMap((file) => file.changes.filter(isSafe));
  const what = report.devices.length ? "mechanical or verified" : "mechanical";
  return markButton("accept-all", `all ${number(meant.length)} ${what}`, meant, acceptedAs);
}

/** Accepts a rule in whole files, so it counts what the filters hide in those too. */
function acceptButton({ name, changes }, kind) {
  const isMeant = (c) => canBeAccepted(c) && c.kind === kind && acceptedAs(c).includes(name);
  const files = new Set(changes.filter(isMeant).map((change) => change.file));
  const meant = [...files].flatMap((file) => file.changes.filter(isMeant));
  const evidence = report.devices.length ? "verified" : "mechanical";
  const what = `${number(meant.length)} ${kind === "unverified" ? "without evidence" : evidence}`;
  return markButton(`accept-${kind}-${name}`, what, meant, () => [name]);
}

/** Accepts some changes under their rules, or takes that back. */
function markButton(id, what, changes, rulesOf) {
  const marks = changes.flatMap((change) => rulesOf(change).map((rule) => [change, rule]));
  const isDone = marks.every((mark) => hasAccepted(...mark));
  const onclick = ({ detail }) => {
    if (detail > 1) return; // By then another row may be under the pointer.
    for (const [change, rule] of marks) setAccepted(change, rule, !isDone);
    redraw();
    (byId(id) ?? main).focus({ preventScroll: true });
  };
  return (
    marks.length > 0 &&
    h(
      "button",
      { id, onclick, "aria-pressed": String(isDone) },
      `${isDone ? "Accepted" : "Accept"} ${what}`,
    )
  );
}
