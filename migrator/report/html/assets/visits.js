// Each entry of the browser's history keeps how far it was scrolled, what was open, and the focus.

const newVisit = () => ({ scroll: null, opened: new Map() });
let visit = newVisit();
const visits = storedVisits();

/** They outlast a reload. Where storage is refused, they do not. */
function storedVisits() {
  try {
    const entries = JSON.parse(sessionStorage.getItem("migrator.visits")) ?? [];
    return new Map(entries.map(([id, each]) => [id, { ...each, opened: new Map(each.opened) }]));
  } catch {
    return new Map();
  }
}

function storeVisits() {
  const entries = [...visits].map(([id, each]) => [id, { ...each, opened: [...each.opened] }]);
  try {
    sessionStorage.setItem("migrator.visits", JSON.stringify(entries));
  } catch {
    // The page then opens at the place that its address names.
  }
}

function enterVisit() {
  if (!history.state) history.replaceState(Math.random(), "");
  if (!visits.has(history.state)) visits.set(history.state, newVisit());
  visit = visits.get(history.state);
}

const focusable = (view) => [...view.querySelectorAll("a, button, input, summary")];
const scrolledLists = (view) => [...view.querySelectorAll(".tests ul")];

function notePlace(view) {
  visit.scroll = view.scrollTop;
  visit.lists = scrolledLists(view).map((list) => list.scrollTop);
  visit.focus = focusable(view).indexOf(document.activeElement);
}

function returnToPlace(view) {
  scrolledLists(view).forEach((list, i) => (list.scrollTop = visit.lists?.[i] ?? 0));
  view.scrollTop = visit.scroll ?? 0;
  focusable(view)[visit.focus]?.focus({ preventScroll: true });
}
