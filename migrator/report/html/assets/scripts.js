// What a script or a notebook has beyond a test: curves, checkpoints, and what a rewrite became.

const PAIRS_SHOWN = 8;

const scriptCard = (unit, goal) =>
  h(
    "section.card.script",
    { id: unit === goal.unit && "goal" },
    h("h2", unit.runs[0].script.kind === "notebook" ? "Notebook" : "Script"),
    unit.runs.map((run, position) => [
      runHeading(run),
      run.script.lockstep?.culprit && culpritLine(run.script.lockstep.culprit),
      curvesOf(run, position),
      runEvidence(run),
      run.parting && h("p", h("a", { href: lineLink(run) }, "Show that line")),
      savedFiles(run.script),
      run.script.lockstep && pairing(run.script.lockstep, position),
    ]),
  );

const curvesOf = ({ id, script }, position) =>
  script.curves.length > 0 && [
    script.lockstep && h("p.reason", "Each step starts from the original's weights."),
    h(
      "div.curves",
      script.curves.map((curve, i) => curveFigure(curve, `${id} ${position} ${i}`)),
    ),
  ];

const culpritLine = ({ part, name, update, cause }) =>
  h(
    "p.culprit",
    h("b", update ? `They part at update ${update}: ` : "They part before any update: "),
    chip("bad", part),
    h("code", name),
    cause && [" ", prose(cause)],
  );

function savedFiles(script) {
  const outcome = (difference, good) =>
    difference ? h("td.differs", prose(difference)) : h("td", good);
  const written = (each) =>
    h(
      "tr",
      h("td", each.kind),
      h(
        "td.name",
        [...new Set([each.old_path, each.new_path].map((p) => p || "none"))].join(" → "),
      ),
      outcome(each.difference, `${plural(each.tensors, "tensor")}, all alike`),
    );
  const restored = (each) =>
    h(
      "tr",
      h("td", "restored"),
      h("td.name", each.path),
      outcome(each.difference, `${plural(each.computed, "value")} computed from it, all alike`),
    );
  return [
    script.checkpoints.length + script.restores.length > 0 &&
      h("table.saved", script.checkpoints.map(written), script.restores.map(restored)),
    script.not_run.length > 0 && [h("p.quiet", "Not run:"), h("pre", script.not_run.join("\n"))],
  ];
}

function pairing({ pairs, only_old, only_new }, position) {
  const row = (old, now, layout) =>
    h("tr", h("td.name", old), h("td.name", now), h(layout ? "td" : "td.differs", layout ?? "no partner"));
  const alone = only_old.length + only_new.length;
  const summary = `${plural(pairs.length, "variable")} paired${alone ? `, ${alone} not` : ""}`;
  return (
    pairs.length + alone > 0 &&
    disclosure(".pairing", `pairs ${position}`, summary, alone > 0 || pairs.length <= PAIRS_SHOWN, () =>
      h(
        "table.saved",
        h("tr", h("th", "Original"), h("th", "Rewritten"), h("th", "Layout")),
        only_old.map((name) => row(name, "")),
        only_new.map((name) => row("", name)),
        pairs.map((pair) => row(pair.old.join(", "), pair.new, pair.layout)),
      ),
    )
  );
}

const replacedRunsCard = (runs) =>
  runs.length > 0 &&
  h(
    "section.card",
    { id: "replaced" },
    h("h2", "Each run of a session, and what took its place"),
    shortList("ul", "replaced", runs, PAIRS_SHOWN, (run) =>
      h("li.sides", excerpt("Original", run.old), excerpt("Rewritten", run.new)),
    ),
  );

const excerpt = (label, { place, source }) =>
  h("div.side", h("p", h("b", `${label} `), placeLink(place)), codeBlock(source));

/** `uses` are what `migrator status` lists. */
function leftCard(uses) {
  const item = ([cause, alike]) =>
    h(
      "li",
      h("b.count", number(alike.length)),
      h(
        "div",
        h("b.cause", cause),
        h("span.reason", prose(report.advice[cause])),
        shortList("ul.places", `left ${cause}`, alike, 3, ({ place, name }) =>
          h("li", placeLink(place), h("code", name)),
        ),
      ),
    );
  return (
    report.advice &&
    h(
      "section.card",
      { id: "left" },
      h("h2", uses.length ? "TensorFlow 1 that is left" : "No TensorFlow 1 is left"),
      h("ol.holders", ranked(uses, (use) => use.cause).map(item)),
    )
  );
}
