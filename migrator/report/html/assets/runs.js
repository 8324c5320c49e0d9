// A test with its mode, rung and verdicts, and the values at a divergence.

const chip = (tone, text = tone) => h(`span.chip.${tone}`, text);

/** One for each device and verdict. A test with parameters has several runs behind each. */
const verdictChips = (runs) =>
  [...Map.groupBy(runs, (run) => `${run.device}: ${run.verdict}`)].map(([text, alike]) =>
    h(
      `a.chip.${alike[0].verdict}`,
      { href: runLink(alike[0]) },
      alike.length > 1 ? `${text} (${alike.length})` : text,
    ),
  );

const unitChips = (unit) => [
  unit.mode && chip(unit.mode),
  unit.rung && chip(unit.rung, `level: ${inWords(unit.rung)}`),
  verdictChips(unit.runs),
  report.devices.length > 0 && isTest(unit) && !unit.runs.length && chip("unverified", "not run"),
];

/** A conversion that `--verify` tried and did not keep. The verdicts are of the code as it stays. */
const attemptDetails = ({ attempt, name }) =>
  attempt &&
  h(
    "div.attempt",
    h("p", chip("inconclusive", "not kept"), "The verdict is for the test in a graph. As eager code:"),
    h("p", prose(attempt.reason), " ", attempt.place && placeLink(attempt.place)),
    Boolean(attempt.source) && codeBlock(attempt.source),
    outputOf(`attempt ${name}`, attempt.detail),
  );

function unitReason(unit) {
  if (unit.users) return h("p.reason", `Converted for ${plural(unit.users.length, "test")}.`);
  return (
    Boolean(unit.reason) &&
    h(
      "p.reason",
      prose(unit.reason),
      unit.cause && [
        " ",
        placeLink(unit.place),
        h("a.place", { href: link({ cause: unit.cause }) }, `[${unit.cause}]`),
      ],
    )
  );
}

const runDetails = (run) => h("div.run", runHeading(run), runEvidence(run));

const runHeading = (run) => h("p", h("span.place", run.id), verdictChips([run]), prose(run.reason));

const outputOf = (key, text) =>
  Boolean(text) && disclosure(".output", `output ${key}`, "Output", false, () => h("pre", text));

const codeBlock = (source) =>
  h(
    "pre.code",
    highlight(source.split("\n")).map((tokens, i) => [i > 0 && "\n", codeNodes(tokens)]),
  );

function runEvidence(run) {
  const { divergence } = run;
  const worst = divergence?.index?.length > 0 && `At [${divergence.index.join(", ")}]: `;
  return [
    divergence &&
      h(
        "div.sides",
        observation("Original", divergence.old),
        observation("Migrated", divergence.new),
      ),
    Boolean(divergence?.old_element || divergence?.new_element) &&
      h(
        "p",
        worst,
        h("code", divergence.old_element),
        " became ",
        h("code", divergence.new_element),
        divergence.error && `, off by ${divergence.error}`,
      ),
    outputOf(`${run.id} ${run.device}`, run.detail),
  ];
}

function observation(label, seen) {
  if (!seen) return h("div.side", h("b", label), h("p.quiet", "Has no such step."));
  const type = [seen.what, seen.dtype, seen.shape && `[${seen.shape.join(", ")}]`];
  return h(
    "div.side",
    h("p", h("b", label), h("span.quiet", ` ${seen.place.label}`)),
    codeBlock(seen.source),
    h("p.quiet", type.filter(Boolean).join(" · ")),
    h("pre.value", seen.value),
  );
}
