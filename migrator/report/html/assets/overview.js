// The first page: what needs a person, where the tests stand, and the changes by rule.

const PROBLEMS_SHOWN = 4;

function overview(files) {
  const tests = files.flatMap((file) => file.tests);
  const problems = files.flatMap(problemsOf);
  const blocks = files.flatMap((file) => file.blocks);
  const mechanical = blocks.filter(isMechanical).length;
  const changed = files.filter((file) => file.blocks.length).length;
  const tile = (value, label, tone = "") => h(`div.tile.${tone}`, h("b", number(value)), label);
  return [
    h("h1", headline(files, problems.length)),
    h("p.quiet", evidence()),
    report.notes.length > 0 &&
      h(
        "div.notice",
        report.notes.map((note) => h("p", prose(note))),
      ),
    h(
      "div.tiles",
      tile(problems.length, "left for a person", problems.length ? "bad" : "good"),
      tile(blocks.length - mechanical, "changes to review"),
      Object.keys(report.rules).length > 0 && tile(mechanical, "mechanical changes"),
      tile(changed, `of ${plural(files.length, "file")} changed`),
    ),
    problems.length > 0 && problemList(problems),
    tests.length > 0 &&
      h("section.card", h("h2", `Where the ${plural(tests.length, "test")} stand`), chart(tests)),
    ruleTable(files),
  ];
}

function headline(files, problems) {
  if (report.errors) return "Some files could not be written";
  if (!files.length) return report.files.length ? "No file matches the filters" : "No files";
  const scope = FILTERS.some((name) => state[name]) ? " under these filters" : "";
  if (!problems) return `Nothing is left for a person${scope}`;
  return `${plural(problems, "thing")} ${problems === 1 ? "needs" : "need"} a person${scope}`;
}

const evidence = () =>
  report.baseline
    ? `The original ran on ${report.baseline}; the migration on ${report.target}.`
    : prose("The tests have not been run. `--verify` runs both suites and compares them.");

/** Builders of list items, so that a long list costs little until it is opened. */
function problemsOf(file) {
  const testItem = (test) => {
    const runs = test.runs.filter((run) => run.attention);
    return h(
      "li",
      h(
        "a.place",
        { href: link({ file: file.path, test: test.name }) },
        `${file.path}::${test.name}`,
      ),
      runs.map(verdictChip),
      h("p", prose(runs[0].reason)),
    );
  };
  return [
    ...file.tests
      .filter(needsAttention)
      .filter(testMatches)
      .map((test) => () => testItem(test)),
    ...file.findings
      .filter(findingMatches)
      .map((finding) => () => findingItem(file, finding, `${file.path}, `)),
  ];
}

function problemList(problems) {
  const list = (items) =>
    h(
      "ul.problems",
      items.map((build) => build()),
    );
  const rest = problems.slice(PROBLEMS_SHOWN);
  return h(
    "section.card.attention",
    h("h2", "Needs a person"),
    list(problems.slice(0, PROBLEMS_SHOWN)),
    rest.length > 0 && disclosure(".more", `${number(rest.length)} more`, false, () => list(rest)),
  );
}

function chart(tests) {
  const runs = tests.flatMap((test) => test.runs);
  return h(
    "div.chart",
    bar(
      "Mode",
      MODES,
      tests.map((test) => test.mode),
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
  const text = (name) => `${number(counts.get(name))} ${name}`;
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

function ruleTable(files) {
  const rules = Object.entries(report.rules)
    .map(([name, rule]) => ({ ...rule, name, count: sum(files, (file) => file.rules[name] ?? 0) }))
    .filter((rule) => rule.count > 0)
    .sort((a, b) => a.mechanical - b.mechanical || b.count - a.count);
  const most = Math.max(...rules.map((rule) => rule.count));
  const row = (rule) =>
    h(
      "tr",
      h("td.name", h("a", { href: link({ rule: rule.name }) }, rule.name)),
      h("td.count", number(rule.count)),
      h(
        "td.share",
        h(`span.${rule.mechanical ? "skipped" : "eager"}`, {
          style: `width: ${(100 * rule.count) / most}%`,
        }),
      ),
      h("td.reason", prose(rule.summary), rule.mechanical && h("span.chip", "mechanical")),
    );
  return (
    rules.length > 0 &&
    h("section.card", h("h2", "Edits by rule"), h("table.rules", rules.map(row)))
  );
}
