// What a script or a notebook has beyond a test: curves, checkpoints and restores.

const PLOT = { width: 320, height: 130, left: 52, right: 8, top: 8, bottom: 20 };

function scriptDetails(script) {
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
    script.curves.length > 0 && h("div.curves", script.curves.map(curveFigure)),
    script.checkpoints.length + script.restores.length > 0 &&
      h("table.saved", script.checkpoints.map(written), script.restores.map(restored)),
    script.not_run.length > 0 && [h("p.quiet", "Not run:"), h("pre", script.not_run.join("\n"))],
  ];
}

function curveFigure(curve) {
  const { width, height, left, right, top, bottom } = PLOT;
  const values = [...curve.old, ...curve.new].filter((value) => value !== null);
  const [low, high] = values.length ? [Math.min(...values), Math.max(...values)] : [0, 0];
  const [first, last] = [curve.steps[0], curve.steps.at(-1)];
  const share = (value, from, to) => (from === to ? 0.5 : (value - from) / (to - from));
  const x = (step) => left + share(step, first, last) * (width - left - right);
  const y = (value) => height - bottom - share(value, low, high) * (height - top - bottom);
  // A value after a gap starts a new stroke, which is a dot if it stands alone.
  const point = (value, i, side) =>
    value === null ? "" : `${isShown(side[i - 1]) ? "L" : "M"}${x(curve.steps[i])},${y(value)}h0`;
  const label = (text, at, anchor) => h("text", { ...at, "text-anchor": anchor }, String(text));
  const short = (value) => Number(value.toPrecision(3));
  const parting = curve.parts_at ? `parts at step ${curve.parts_at}` : "within tolerance";
  return h(
    "figure",
    h("figcaption", h("b", curve.name), h(`span.${curve.parts_at ? "differs" : "quiet"}`, parting)),
    h(
      "svg",
      { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": `${curve.name} ${parting}` },
      h("path.axis", { d: `M${left},${top}V${height - bottom}H${width - right}` }),
      label(short(high), { x: left - 5, y: top + 7 }, "end"),
      label(short(low), { x: left - 5, y: height - bottom }, "end"),
      label(`step ${first}`, { x: left, y: height - 5 }, "start"),
      label(last, { x: width - right, y: height - 5 }, "end"),
      Boolean(curve.parts_at) &&
        h("path.parts", { d: `M${x(curve.parts_at)},${top}V${height - bottom}` }),
      h("path.old", { d: curve.old.map(point).join("") }),
      h("path.new", { d: curve.new.map(point).join("") }),
    ),
    h(
      "p.legend",
      h("span", h("i.old"), "original"),
      h("span", h("i.new"), "migrated"),
      placeLink(curve.place),
    ),
  );
}
