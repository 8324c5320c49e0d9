// The page of one file: its findings, its tests and its diff.

function fileView(file) {
  const mechanical = file.blocks.filter(isMechanical).length;
  const toggle = (id, label, checked, onchange) =>
    h("label.toggle", h("input", { id, type: "checkbox", checked, onchange }), label);
  return [
    h(
      "div.file-heading",
      h("h1", file.path),
      h("span.chip", file.status),
      h("span.spacer"),
      mechanical > 0 &&
        mechanical < file.blocks.length &&
        toggle(
          "mechanical",
          `Show ${number(mechanical)} mechanical`,
          Boolean(recall("mechanical")),
          toggleMechanical,
        ),
      toggle("reviewed", "Reviewed", isReviewed(file), toggleReviewed),
    ),
    file.findings.length > 0 &&
      h(
        "section.card.attention",
        h("h2", "Needs a person"),
        h(
          "ul.problems",
          file.findings.map((finding) => findingItem(file, finding, "")),
        ),
      ),
    file.tests.length > 0 && testList(file),
    file.lines.length + file.blocks.length > 0
      ? h("section.card.flush", diffTable(file))
      : h("p.quiet", "No text of this file is in the report."),
  ];
}

function findingItem(file, finding, prefix) {
  return h(
    "li",
    h("a.place", { href: link({ file: file.path, line: finding.line }) }, prefix + finding.place),
    h("span.chip.bad", finding.rule),
    h("p", prose(finding.message)),
  );
}

const verdictChip = (run) => h(`span.chip.${run.verdict}`, `${run.device}: ${run.verdict}`);

function testList(file) {
  const tests = file.tests.filter(testMatches);
  tests.sort((a, b) => needsAttention(b) - needsAttention(a));
  const counts = tally(
    tests.flatMap((test) => [test.mode, ...new Set(test.runs.map((run) => run.verdict))]),
  );
  const summary = [
    h("h2", plural(tests.length, "test")),
    [...MODES, ...VERDICTS]
      .filter((name) => counts.has(name))
      .map((name) => h(`span.chip.${name}`, `${number(counts.get(name))} ${name}`)),
  ];
  const open =
    Boolean(state.verdict || state.test) || !file.blocks.length || tests.some(needsAttention);
  return disclosure(".card.tests", summary, open, () =>
    h(
      "table",
      tests.map((test) => testRows(file, test)),
    ),
  );
}

function testRows(file, test) {
  const name = test.line
    ? h("a", { href: link({ file: file.path, line: test.line }) }, test.name)
    : test.name;
  const explained = test.runs.filter((run) => run.verdict !== "equivalent");
  return h(
    "tbody",
    { id: test.name === state.test && "chosen-test" },
    h(
      "tr",
      h("td.name", name),
      h("td.mode", test.mode && h(`span.chip.${test.mode}`, test.mode)),
      h("td.reason", prose(test.reason)),
      h("td.verdicts", test.runs.map(verdictChip)),
    ),
    explained.map((run) => h("tr", h("td.run", { colspan: 4 }, runDetails(run)))),
  );
}

function runDetails(run) {
  const { divergence } = run;
  const worst = divergence?.index?.length > 0 && `At [${divergence.index.join(", ")}]: `;
  return [
    h("p", h("b", `${run.device}: `), prose(run.reason)),
    divergence &&
      h(
        "div.sides",
        observation("Original", divergence.old),
        observation("Migrated", divergence.new),
      ),
    Boolean(divergence?.old_element || divergence?.new_element) &&
      h(
        "p.quiet",
        worst,
        h("code", divergence.old_element),
        " became ",
        h("code", divergence.new_element),
        divergence.error && `, off by ${divergence.error}`,
      ),
    Boolean(run.detail) && disclosure(".output", "Output", false, () => h("pre", run.detail)),
  ];
}

function observation(label, seen) {
  if (!seen) return h("div.side", h("b", label), h("p.quiet", "Has no such step."));
  const type = [seen.what, seen.dtype, seen.shape && `[${seen.shape.join(", ")}]`];
  return h(
    "div.side",
    h("p", h("b", label), h("span.quiet", ` ${seen.path}:${seen.line}`)),
    h("pre.code", codeNodes(highlight([seen.source])[0])),
    h("p.quiet", type.filter(Boolean).join(" · ")),
    h("pre.value", seen.value),
  );
}
