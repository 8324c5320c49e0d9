// What the browser remembers: reviewed files, accepted rules and the choice of view.

// Where storage is refused, as in a sandboxed frame, marks last until the page is closed.
const remembered = new Map();

/** `anew` asks the browser again, since another tab may have changed it. */
function recall(key, anew = false) {
  if (anew || !remembered.has(key)) {
    try {
      remembered.set(key, localStorage.getItem(`migrator.1.${key}`));
    } catch {
      if (!remembered.has(key)) remembered.set(key, null);
    }
  }
  return remembered.get(key);
}

function remember(key, value) {
  remembered.set(key, value);
  try {
    if (value) localStorage.setItem(`migrator.1.${key}`, value);
    else localStorage.removeItem(`migrator.1.${key}`);
  } catch {
    // `remembered` has it.
  }
}

// A mark belongs to a file's content, so a later report keeps it only while that is the same.
const isMarked = (file) => Boolean(recall(`reviewed.${file.digest}`));
const setMarked = (file, value) => remember(`reviewed.${file.digest}`, value ? "yes" : null);

/** What is bold, native, reworded or edited by hand is never accepted unread. */
const canBeAccepted = ({ mechanical, kind, rules }) =>
  kind === "verified" ? rules.length > 0 : mechanical && KINDS[kind].group > 1;

// An added import or helper is mechanical, though the rule that needs it may not be.
const ADDITIONS = "additions";
function acceptedAs({ rules, mechanical }) {
  const others = rules.filter((rule) => !report.rules[rule]?.mechanical);
  if (!others.length) return rules;
  return mechanical ? [ADDITIONS] : others;
}

// The kind is part of the mark, so a change that has lost its evidence is no longer accepted.
const acceptedIn = (file, anew) => recall(`accepted.${file.digest}`, anew)?.split(" ") ?? [];
const hasAccepted = (change, rule) => acceptedIn(change.file).includes(`${change.kind}:${rule}`);
const isAccepted = (change) =>
  canBeAccepted(change) && acceptedAs(change).every((rule) => hasAccepted(change, rule));

function setAccepted({ file, kind }, rule, value) {
  const marks = acceptedIn(file, true).filter((mark) => mark !== `${kind}:${rule}`);
  if (value) marks.push(`${kind}:${rule}`);
  remember(`accepted.${file.digest}`, marks.join(" ") || null);
}

const isReviewed = (file) =>
  isMarked(file) || (file.group > 0 && file.changes.length > 0 && file.changes.every(isAccepted));

const isUnified = () => (recall("view") ?? (innerWidth < 1280 ? "unified" : "sides")) === "unified";
