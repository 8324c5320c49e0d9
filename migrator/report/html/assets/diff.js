// The side-by-side diff of one file.

const CONTEXT = 3;

/** One row for each pair of lines: `{old, new}` are indices, `hunk` counts changes from 1. */
function diffRows(file) {
  const rows = [];
  const newLines = [];
  let old = 0;
  const keepUpTo = (end) => {
    for (; old < end; old++) rows.push({ old, new: newLines.push(file.lines[old]) - 1 });
  };
  file.blocks.forEach((block, index) => {
    keepUpTo(block.start);
    for (let i = 0; i < Math.max(block.removed, block.added.length); i++) {
      rows.push({
        old: i < block.removed ? old++ : null,
        new: i < block.added.length ? newLines.push(block.added[i]) - 1 : null,
        block,
        hunk: i === 0 ? index + 1 : null,
      });
    }
  });
  keepUpTo(file.lines.length);
  return { rows, newLines };
}

/** Whether a change is in view from the start, rather than folded away. */
function standsOut(file, block) {
  if (state.rule) return block.rules.includes(state.rule);
  file.onlyMechanical ??= file.blocks.every(isMechanical);
  return !isMechanical(block) || file.onlyMechanical || Boolean(recall("mechanical"));
}

function diffTable(file) {
  const { rows, newLines } = diffRows(file);
  const [oldTokens, newTokens] = [highlight(file.lines), highlight(newLines)];
  const findings = Map.groupBy(file.findings, (finding) => finding.line - 1);

  const side = (index, tokens, change, id) =>
    index === null
      ? [h("td.line.empty"), h("td.code.empty")]
      : [
          h(`td.line.${change}`, { id }, index + 1),
          h(`td.code.${change}`, codeNodes(tokens[index])),
        ];

  const draw = (row) => {
    const { block, hunk } = row;
    if (hunk) {
      markChangedWords(
        oldTokens.slice(block.start, block.start + block.removed),
        row.new === null ? [] : newTokens.slice(row.new, row.new + block.added.length),
      );
    }
    return [
      hunk && hunkHeading(file, block, hunk),
      h(
        "tr",
        side(row.old, oldTokens, block ? "removed" : "", `line-${row.old + 1}`),
        side(row.new, newTokens, block ? "added" : ""),
      ),
      (findings.get(row.old) ?? []).map((finding) =>
        h(
          "tr.note",
          h("td", { colspan: 4 }, h("span.chip.bad", finding.rule), prose(finding.message)),
        ),
      ),
    ];
  };

  const isWanted = (row) =>
    (row.block && (standsOut(file, row.block) || row.block === file.blocks[state.hunk - 1])) ||
    findings.has(row.old) ||
    row.old === state.line - 1;
  const parts = stretches(rows, isWanted).map(({ shown, rows }) => {
    const body = h("tbody");
    const unfold = () => fill(body, rows.map(draw));
    return shown ? unfold() : fill(body, foldRow(rows, unfold));
  });
  const columns = h(
    "colgroup",
    [1, 2].map(() => [h("col.line"), h("col")]),
  );
  return h("table.diff", columns, parts);
}

/** Splits rows into stretches to show and to fold. No change is cut in two. */
function stretches(rows, isWanted) {
  const shown = new Array(rows.length).fill(false);
  rows.forEach((row, i) => {
    if (!isWanted(row)) return;
    shown[i] = true;
    for (const step of [-1, 1]) {
      for (let d = 1; d <= CONTEXT && rows[i + d * step] && !rows[i + d * step].block; d++) {
        shown[i + d * step] = true;
      }
    }
  });
  rows.forEach((row, i) => {
    if (row.block && !row.hunk) shown[i] ||= shown[i - 1];
  });
  for (let i = rows.length - 1; i > 0; i--) {
    if (rows[i].block && !rows[i].hunk) shown[i - 1] ||= shown[i];
  }
  const result = [];
  rows.forEach((row, i) => {
    if (result.at(-1)?.shown !== shown[i]) result.push({ shown: shown[i], rows: [] });
    result.at(-1).rows.push(row);
  });
  // A fold that hides no more than its own height is no help.
  for (const part of result) part.shown ||= part.rows.length < 3 && !part.rows.some((r) => r.block);
  return result;
}

function foldRow(rows, unfold) {
  const blocks = rows.filter((row) => row.hunk).map((row) => row.block);
  const noun = blocks.every(isMechanical) ? "mechanical change" : "other change";
  const rules = [...new Set(blocks.flatMap((block) => block.rules))].join(", ");
  const label = blocks.length
    ? `${plural(rows.length, "line")} with ${plural(blocks.length, noun)} (${rules})`
    : plural(rows.length, "unchanged line");
  return h("tr.fold", h("td", { colspan: 4 }, h("button", { onclick: unfold }, label)));
}

function hunkHeading(file, block, hunk) {
  const explain = (name) =>
    h(
      "details.why",
      h("summary", h("span.chip.rule", name), h("span", prose(report.rules[name]?.why ?? ""))),
    );
  const anchor = h(
    "a",
    { href: link({ file: file.path, hunk }), title: "Link to this change" },
    `#${hunk}`,
  );
  return h(
    "tr.hunk",
    { id: `hunk-${hunk}` },
    h("td.line", anchor),
    h("td", { colspan: 3 }, block.rules.map(explain)),
  );
}
