// Causes, ranked by the tests that they block, each with what to do and its places.

const CAUSES_SHOWN = 15;
const PLACES_SHOWN = 8;
const VERDICT_ADVICE = {
  different: "The two sides differ. Open one to see where, and fix the migrated code.",
  missing: "The migrated suite has no such test. Restore it, or its name.",
  crashed: "The process died. Read its output, and run the test alone.",
  timeout: "It did not end in time. Read its stacks, or raise `timeout`.",
  inconclusive: "The run shows nothing either way. Remove what its reason names, and verify again.",
  "baseline-failed": "The original fails, so there is nothing to compare with. Fix it first.",
};

/** `{code, tone, tests, message, filter, count, body}` for each kind of finding and bad verdict. */
function problemCauses(parts) {
  const findings = ranked(
    parts.flatMap((part) => part.findings),
    (finding) => finding.cause,
  ).map(([code, alike]) => ({
    code,
    tests: blockedBy(code, alike),
    count: plural(alike.length, "place"),
    message: messageOf(alike),
    filter: { cause: code },
    body: () =>
      shortList("ul.places", `places ${code}`, alike, PLACES_SHOWN, (finding) =>
        h("li", placeLink(finding.place), h("span.reason", prose(finding.message))),
      ),
  }));
  const runs = parts.flatMap((part) => part.units.flatMap((unit) => unit.runs));
  const verdicts = ranked(
    runs.filter(
      (run) =>
        run.attention && (run.verdict === state.verdict || !VERDICTS.includes(state.verdict)),
    ),
    (run) => run.verdict,
  ).map(([code, alike]) => ({
    code,
    tests: countTests(alike),
    count: `on ${[...new Set(alike.map((run) => run.device))].join(", ")}`,
    message: VERDICT_ADVICE[code],
    filter: { verdict: code },
    body: () =>
      shortList("ul.places", `runs ${code}`, alike, PLACES_SHOWN, (run) =>
        h(
          "li",
          h("a.place", { href: runLink(run) }, run.id),
          h("span.reason", h("b", `${run.device}: `), prose(run.reason)),
        ),
      ),
  }));
  return [...verdicts, ...findings].sort((a, b) => b.tests - a.tests);
}

function blockedBy(code, findings) {
  const named = new Set(findings.flatMap((finding) => finding.tests));
  const files = [...new Set(findings.map((finding) => finding.file))];
  return named.size || sum(files, (file) => file.blocked[code]);
}

/** One finding's words do not pass for those of all. */
function messageOf(findings) {
  const [[message], other] = ranked(findings, (finding) => finding.message);
  return findings[0].shared || (other ? `For example: ${message}` : message);
}

function graphCauses(held) {
  return ranked(held, (test) => test.cause).map(([code, tests]) => {
    const places = ranked(tests, (test) => test.place.label);
    return {
      code,
      tests: tests.length,
      count: plural(places.length, "place"),
      message: report.causes[code],
      filter: { cause: code },
      body: () => [
        constructs(tests),
        shortList("ul.places", `places ${code}`, places, PLACES_SHOWN, ([, alike]) =>
          h("li", placeLink(alike[0].place), heldTests(alike)),
        ),
      ],
    };
  });
}

/** The names that the reasons end with, the commonest first. */
function constructs(tests) {
  const named = ranked(tests, (test) => /`[^`]+`$/.exec(test.reason)?.[0]).filter(([name]) => name);
  const texts = named.slice(0, PLACES_SHOWN).map(([name, alike]) => `${name} ${alike.length}`);
  return texts.length > 0 && h("p.reason", prose(`Mostly: ${texts.join(", ")}`));
}

const heldTests = (tests) =>
  h(
    "span.reason",
    h("a", { href: unitLink(tests[0]) }, tests[0].name),
    tests.length > 1 && ` and ${number(tests.length - 1)} more`,
  );

function causeList(key, causes, tone, first) {
  const most = Math.max(1, causes[0].tests);
  const item = (cause) => {
    const summary = [
      h("b.count", number(cause.tests)),
      h("span.share", h(`span.${tone}`, { style: `width: ${(100 * cause.tests) / most}%` })),
      h("span.what", h("b.cause", cause.code), prose(cause.message)),
      h("span.quiet.where", cause.count),
    ];
    const only = h("a.only", { href: link(cause.filter) }, "Show only these");
    return h(
      "li",
      disclosure("", `${key} ${cause.code}`, summary, causes.length === 1, () =>
        h("div.body", cause.body(), only),
      ),
    );
  };
  return shortList("ol.causes", key, causes, first, item);
}

function problemCard(parts) {
  const causes = problemCauses(parts);
  return (
    causes.length > 0 &&
    h(
      "section.card.attention",
      { id: "problems" },
      h("h2", "Needs a person", h("span.quiet", "by the tests that each cause may block")),
      causeList("problems", causes, "bad", PLACES_SHOWN),
    )
  );
}

function graphCard(held) {
  const causes = graphCauses(held);
  const covered = sum(causes.slice(0, CAUSES_SHOWN), (cause) => cause.tests);
  const share = `the first ${CAUSES_SHOWN} causes cover ${Math.floor((100 * covered) / held.length)}%`;
  return (
    held.length > 0 &&
    h(
      "section.card",
      { id: "graph-causes" },
      h(
        "h2",
        `Why ${plural(held.length, "test")} ${held.length === 1 ? "stays" : "stay"} in a graph`,
        causes.length > CAUSES_SHOWN && h("span.quiet", share),
      ),
      causeList("graph", causes, "graph", CAUSES_SHOWN),
    )
  );
}

function holderCard(held) {
  const functions = ranked(
    held.filter((test) => test.holder),
    (test) => `${test.place.file}::${test.holder}`,
  );
  const item = ([, tests]) => {
    const [{ holder, place, cause }] = ranked(tests, (t) => `${t.place.label} ${t.cause}`)[0][1];
    return h(
      "li",
      h("b.count", number(tests.length)),
      h("div", h("b.cause", holder), placeLink(place), h("p.reason", prose(report.causes[cause]))),
    );
  };
  return (
    functions.length > 0 &&
    h(
      "section.card",
      { id: "holders" },
      h(
        "h2",
        "What would free the rest",
        h("span.quiet", "your functions, by the tests they hold"),
      ),
      shortList("ol.holders", "holders", functions, PLACES_SHOWN, item),
    )
  );
}

const libraryCard = (functions) =>
  functions.length > 0 &&
  h(
    "section.card",
    { id: "library" },
    h("h2", `Callers need a graph for ${plural(functions.length, "public function")}`),
    shortList("ul.places", "library", functions, PLACES_SHOWN, ({ name, place, reason }) =>
      h("li", h("b.cause", name), placeLink(place), h("span.reason", prose(reason))),
    ),
  );
