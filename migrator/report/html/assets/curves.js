// The curves of a script: both sides or their difference, on either scale, over any of its steps.

const PLOT = { width: 420, height: 170, right: 10, top: 10, bottom: 22, digit: 6.4 };

function curveFigure(curve, number) {
  const { opened } = visit;
  const key = `curve ${number} ${curve.name}`;
  const view = opened.get(key) ?? {};
  const parting = curve.parts_at ? `parts at step ${curve.parts_at}` : "within tolerance";
  const figure = h("figure");
  const change = (changes) => {
    opened.set(key, Object.assign(view, changes));
    figure.querySelector("svg").replaceWith(plot(curve, view, parting, change));
    for (const input of figure.querySelectorAll("[type=number]")) input.value = view[input.name] ?? "";
    figure.querySelector(".reset").hidden = !view.from && !view.to;
  };
  const toggle = (name, label) =>
    h(
      "label.toggle",
      h("input", {
        type: "checkbox",
        checked: Boolean(view[name]),
        onchange: ({ target }) => change({ [name]: target.checked }),
      }),
      label,
    );
  const bound = (name, placeholder) =>
    h("input", {
      type: "number",
      name,
      placeholder,
      "aria-label": `${name} step`,
      onchange: ({ target }) => change({ [name]: Number(target.value) || undefined }),
    });
  fill(
    figure,
    h("figcaption", h("b", curve.name), h(`span.${curve.parts_at ? "differs" : "quiet"}`, parting)),
    h("svg"),
    h(
      "p.legend",
      h("span", h("i.old"), "original"),
      h("span", h("i.new"), "migrated"),
      placeLink(curve.place),
    ),
    h(
      "div.controls",
      toggle("difference", "Difference"),
      toggle("log", "Log"),
      h("span", "Steps ", bound("from", curve.steps[0]), " to ", bound("to", curve.steps.at(-1))),
      h("button.reset", { onclick: () => change({ from: undefined, to: undefined }) }, "All"),
    ),
  );
  change({});
  return figure;
}

/** `{steps, sides}` as they are drawn. A logarithm is that of the size, and zero has none. */
function plotted(curve, { from = -Infinity, to = Infinity, difference, log }) {
  const isWithin = (_, i) => from <= curve.steps[i] && curve.steps[i] <= to;
  const gap = (old, i) => (old === null || curve.new[i] === null ? null : curve.new[i] - old);
  const scaled = (value) => (!log ? value : value ? Math.log10(Math.abs(value)) : null);
  const sides = difference ? { gap: curve.old.map(gap) } : { old: curve.old, new: curve.new };
  return {
    steps: curve.steps.filter(isWithin),
    sides: Object.entries(sides).map(([name, each]) => [name, each.filter(isWithin).map(scaled)]),
  };
}

/** With as few digits as tell the two ends of an axis apart. */
function axisLabels(low, high) {
  const shown = (digits) =>
    [low, high].map((value) => {
      const isExtreme = value !== 0 && (Math.abs(value) < 1e-3 || Math.abs(value) >= 1e6);
      return isExtreme ? value.toExponential(digits - 1) : String(Number(value.toPrecision(digits)));
    });
  return [3, 5, 7, 9].map(shown).find(([a, b]) => a !== b) ?? shown(3);
}

function plot(curve, view, parting, change) {
  const { width, height, right, top, bottom, digit } = PLOT;
  const { steps, sides } = plotted(curve, view);
  const values = sides.flatMap(([, each]) => each).filter((value) => value !== null);
  const [low, high] = values.length ? [Math.min(...values), Math.max(...values)] : [0, 0];
  const labels = axisLabels(...[low, high].map((end) => (view.log ? 10 ** end : end)));
  const left = 8 + digit * Math.max(...labels.map((text) => text.length));
  const [first, last] = [steps[0] ?? view.from ?? 0, steps.at(-1) ?? view.to ?? 0];
  const share = (value, from, to) => (from === to ? 0.5 : (value - from) / (to - from));
  const x = (step) => left + share(step, first, last) * (width - left - right);
  const y = (value) => height - bottom - share(value, low, high) * (height - top - bottom);
  // A value after a gap starts a new stroke, which is a dot if it stands alone.
  const point = (value, i, side) =>
    value === null ? "" : `${isShown(side[i - 1]) ? "L" : "M"}${x(steps[i])},${y(value)}h0`;
  const label = (text, at, anchor) => h("text", { ...at, "text-anchor": anchor }, String(text));
  const svg = h(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": `${curve.name} ${parting}` },
    h("path.axis", { d: `M${left},${top}V${height - bottom}H${width - right}` }),
    values.length > 0 && [
      label(labels[1], { x: left - 5, y: top + 7 }, "end"),
      label(labels[0], { x: left - 5, y: height - bottom }, "end"),
    ],
    !values.length && label("No value to draw", { x: width / 2, y: height / 2 }, "middle"),
    label(`step ${first}`, { x: left, y: height - 6 }, "start"),
    label(last, { x: width - right, y: height - 6 }, "end"),
    first <= curve.parts_at &&
      curve.parts_at <= last &&
      Boolean(curve.parts_at) &&
      h("path.parts", { d: `M${x(curve.parts_at)},${top}V${height - bottom}` }),
    sides.map(([name, each]) => h(`path.${name}`, { d: each.map(point).join("") })),
  );
  const stepAt = ({ clientX }) => {
    const box = svg.getBoundingClientRect();
    const part = share(((clientX - box.left) / box.width) * width, left, width - right);
    return Math.round(first + Math.min(Math.max(part, 0), 1) * (last - first));
  };
  zoomOnDrag(svg, stepAt, change);
  return svg;
}

function zoomOnDrag(svg, stepAt, change) {
  let start = null;
  svg.addEventListener("pointerdown", (event) => {
    start = stepAt(event);
    svg.setPointerCapture(event.pointerId);
  });
  svg.addEventListener("pointerup", (event) => {
    const ends = [start, stepAt(event)];
    if (start !== null && start !== ends[1]) change({ from: Math.min(...ends), to: Math.max(...ends) });
  });
}
