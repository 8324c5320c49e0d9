// Python source as coloured tokens, with the words that differ between two sides marked.

const KEYWORDS = new Set(
  `False None True and as assert async await break class continue def del elif else except finally
   for from global if import in is lambda nonlocal not or pass raise return try while with yield`.split(
    /\s+/,
  ),
);
const TOKEN =
  /(#.*)|[a-zA-Z]{0,2}("""|'''|"|')|(\d[\w.]*)|(@[\w.]+)|([\p{L}_][\p{L}\p{N}_]*)|\s+|[^]/uy;
const WORD = /[\p{L}\p{N}_]+|\s+|[^]/gu;
const MAX_WORD_PAIRS = 1_000_000;

/** For each line, its tokens as `{text, kind}`. */
function highlight(lines, isPython = true) {
  let quote = null;
  return lines.map((line) => {
    const tokens = [];
    const add = (text, kind) => {
      for (const word of text.match(WORD) ?? []) tokens.push({ text: word, kind });
    };
    if (!isPython) add(line, "");
    let position = 0;
    while (isPython && position < line.length) {
      if (quote) {
        let end = position;
        while (end < line.length && !line.startsWith(quote, end)) end += line[end] === "\\" ? 2 : 1;
        if (end < line.length) [end, quote] = [end + quote.length, null];
        add(line.slice(position, end), "string");
        position = end;
        continue;
      }
      TOKEN.lastIndex = position;
      const [text, comment, opening, digits, decorator, name] = TOKEN.exec(line);
      const isDefined = name && ["def", "class"].includes(tokens.at(-2)?.text);
      quote = opening ?? null;
      add(
        text,
        (comment && "comment") ||
          (opening && "string") ||
          (digits && "number") ||
          ((decorator || isDefined) && "definition") ||
          (KEYWORDS.has(name) && "keyword") ||
          "",
      );
      position += text.length;
    }
    if (quote?.length === 1 && !line.endsWith("\\")) quote = null;
    return tokens;
  });
}

/** Sets `changed` on the words outside the longest sequence that two runs of lines share. */
function markChangedWords(oldLines, newLines) {
  const [a, b] = [oldLines, newLines].map((lines) => lines.flat().filter((t) => t.text.trim()));
  if (!a.length || !b.length || a.length * b.length > MAX_WORD_PAIRS) return;
  const common = Array.from({ length: a.length + 1 }, () => new Uint16Array(b.length + 1));
  for (let i = a.length - 1; i >= 0; i--) {
    for (let j = b.length - 1; j >= 0; j--) {
      common[i][j] =
        a[i].text === b[j].text
          ? common[i + 1][j + 1] + 1
          : Math.max(common[i + 1][j], common[i][j + 1]);
    }
  }
  for (let i = 0, j = 0; i < a.length || j < b.length;) {
    if (a[i]?.text === b[j]?.text) [i, j] = [i + 1, j + 1];
    else if (j === b.length || (i < a.length && common[i + 1][j] >= common[i][j + 1])) {
      a[i++].changed = true;
    } else b[j++].changed = true;
  }
}

function codeNodes(tokens) {
  const runs = [];
  tokens.forEach(({ text, kind, changed = false }, i) => {
    if (!text.trim()) changed = Boolean(tokens[i - 1]?.changed && tokens[i + 1]?.changed);
    const last = runs.at(-1);
    if (last?.kind === kind && last.changed === changed) last.text += text;
    else runs.push({ text, kind, changed });
  });
  return runs.map(({ text, kind, changed }) =>
    changed || kind ? h(`${changed ? "mark" : "span"}.${kind}`, text) : text,
  );
}
