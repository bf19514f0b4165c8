// Sorts and filters the table of students, and keeps the teacher's place. Without it, the page
// still shows everything.
//
// The view is kept in the address, because pages opened from disk share no other storage:
//   words, kind   the search text, and the choice under "Show"
//   sort, order   the sorted column, and its direction
//   open          the id of each open <details>
//   list, at      the list that the teacher left from, and the current page in it
//   page, name    the address and the name of each entry in that list
//   step          -1 or 1, if the teacher clicked Previous or Next
const table = document.querySelector(".scores");
const body = table.tBodies[0];
const headings = [...table.tHead.rows[0].cells];
const filters = document.querySelector("form");
const { words, kind, count } = filters.elements;
const folds = [...document.querySelectorAll("details[id]")];
const rowsByName = [...body.rows];
const allRows = [...table.querySelectorAll("tbody tr")];  // With those who submitted nothing.

// Searching.

const LATIN = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ", "AE", "OE"];
const baseLetters = new Intl.Collator("en", { sensitivity: "base" });

// "O’Đào, Zoë" gives ODAO and ZOE.
function wordsOf(text) {
  const asLatin = letter => LATIN.find(one => baseLetters.compare(letter, one) === 0) ?? letter;
  const letters = text.normalize("NFKD").toUpperCase().replace(/[\p{M}\p{Cf}\p{Lm}'‘’`]/gu, "");
  return letters.replace(/[^\0-\x7f]/gu, asLatin).split(/[\p{P}\p{S}\s]/u).filter(Boolean);
}

// Return a function that tests whether a typed word matches this row. The word may be part of a
// name or an id, or several names run together, as in "obrienmia".
function matcherFor(row) {
  const [name, id = []] = [...row.querySelectorAll("bdi")].map(part => wordsOf(part.textContent));
  // wordsOf removes punctuation, so the names are safe to use in a regular expression.
  const runTogether = word => {
    const remainder = word.replace(new RegExp(`^(${name.join("|")})+`, "u"), "");
    return name.some(one => one.startsWith(remainder));
  };
  return word => [...name, ...id].some(one => one.includes(word)) || runTogether(word);
}

const matchers = new Map(allRows.map(row => [row, matcherFor(row)]));

// The view.

function filter() {
  const wanted = wordsOf(words.value);
  for (const row of allRows) {
    const isOfKind = !kind.value || row.dataset.kinds.split("|").includes(kind.value);
    row.hidden = !(isOfKind && wanted.every(matchers.get(row)));
  }
  count.value = `${allRows.filter(row => !row.hidden).length} of ${allRows.length}`;
  const used = [words.value && `name “${words.value}”`, kind.value && kind.selectedOptions[0].text];
  const which = used.filter(Boolean).join("; ");
  document.querySelector(".filtered").textContent = which && `Filtered to ${count.value}: ${which}.`;
}

function sort(heading, order) {
  const value = row => Number(row.cells[heading.cellIndex].dataset.value);
  const sign = order === "descending" ? -1 : 1;
  body.append(...[...rowsByName].sort((one, other) => sign * (value(one) - value(other))));
  for (const other of headings) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign < 0 ? "descending" : "ascending");
}

// A table that fits scrolls with the page. One that does not scrolls within its own box.
function fit() {
  table.parentElement.classList.toggle("fits", table.offsetWidth <= table.parentElement.offsetWidth);
}

function show(view) {
  words.value = view.get("words") ?? "";
  kind.value = view.get("kind") ?? "";
  if (kind.selectedIndex < 0) kind.value = "";  // A later run removed that choice.
  filter();
  sort(headings.find(one => one.dataset.name === view.get("sort")) ?? headings[0], view.get("order"));
  for (const fold of folds) fold.open = view.getAll("open").includes(fold.id);
}

function currentView() {
  const sorted = table.querySelector("[aria-sort]");
  const view = [
    ["words", words.value],
    ["kind", kind.value],
    ["sort", sorted.dataset.name],
    ["order", sorted.getAttribute("aria-sort")],
    ...folds.filter(fold => fold.open).map(fold => ["open", fold.id]),
  ];
  return new URLSearchParams(view.filter(([, value]) => value));
}

function remember(view = currentView()) {
  history.replaceState(null, "", `?${view}`);
}

// Leaving, and coming back.

function linksOf(list) {
  return [...list.querySelectorAll("a[data-page]")].filter(link => !link.closest("[hidden]"));
}

function leaveBy(link) {
  const list = link.closest("[data-list]");
  const view = currentView();
  view.set("list", list.dataset.list);
  view.set("at", link.dataset.page);
  remember(view);
  const folderOf = one => one.dataset.page.split("/")[0];  // Students, or pairs.
  const sameKind = linksOf(list).filter(one => folderOf(one) === folderOf(link));
  for (const [page, name] of new Map(sameKind.map(one => [one.dataset.page, one.textContent]))) {
    view.append("page", page);
    view.append("name", name.trim());
  }
  link.search = view;
}

// If grade has run in the meantime, the student or the whole list may be gone.
function comeBack(view) {
  const lists = [...document.querySelectorAll("[data-list]")];
  const list = lists.find(one => one.dataset.list === view.get("list"));
  if (!list) return;
  const link = linksOf(list).find(one => one.dataset.page === view.get("at"));
  document.querySelector(".here")?.classList.remove("here");
  if (link) {
    (link.closest("tr, li") ?? link).classList.add("here");
    link.focus();
  } else {
    list.scrollIntoView();
  }
  remember();
}

// Open the previous or next page in the list that still exists. If there is none, show the report.
function takeStep(view) {
  const file = page => page.split("#")[0];
  const existing = new Set(linksOf(document).map(link => file(link.dataset.page)));
  const names = view.getAll("name");
  const entries = view.getAll("page")
    .map((page, index) => ({ page, name: names[index] }))
    .filter(({ page }) => existing.has(file(page)) || page === view.get("at"));
  const position = entries.findIndex(({ page }) => page === view.get("at"));
  const target = entries[position + Number(view.get("step"))]?.page;

  for (const key of ["step", "page", "name"]) view.delete(key);
  for (const { page, name } of entries.filter(({ page }) => existing.has(file(page)))) {
    view.append("page", page);
    view.append("name", name);
  }
  const isFound = target !== undefined && existing.has(file(target));
  if (isFound) view.set("at", target);
  const address = new URL(isFound ? target : location.pathname, location.href);
  address.search = view;
  location.replace(address);
}

const openingView = new URLSearchParams(location.search);
if (openingView.has("step")) {
  takeStep(openingView);
} else {
  filters.hidden = false;
  fit();
  show(openingView);
  addEventListener("resize", fit);
  addEventListener("popstate", () => show(new URLSearchParams(location.search)));
  addEventListener("pageshow", () => comeBack(new URLSearchParams(location.search)));
}

filters.addEventListener("submit", event => event.preventDefault());
filters.addEventListener("input", () => {
  filter();
  remember();
});
for (const heading of headings) {
  heading.querySelector("button").addEventListener("click", () => {
    sort(heading, heading.getAttribute("aria-sort") === "ascending" ? "descending" : "ascending");
    remember();
  });
}
// A browser thinks that a button under the sticky Student column is in view.
table.tHead.addEventListener("focusin", ({ target }) => {
  if (headings[0].contains(target)) return;
  target.scrollIntoView({ block: "nearest", inline: "nearest" });
  const covered = headings[0].getBoundingClientRect().right - target.parentElement.getBoundingClientRect().left;
  if (covered > 0) table.parentElement.scrollLeft -= Math.ceil(covered);
});
for (const fold of folds) {
  // The event is delayed, and must not erase a `list` and `at` that a click has saved since.
  fold.addEventListener("toggle", () => {
    const wasOpen = new URLSearchParams(location.search).getAll("open").includes(fold.id);
    if (fold.open !== wasOpen) remember();
  });
}
for (const link of document.querySelectorAll("a[data-kind]")) {
  link.addEventListener("click", event => {
    event.preventDefault();
    words.value = "";
    kind.value = link.dataset.kind;
    filter();
    history.pushState(null, "", `?${currentView()}`);  // So that Back restores the old filter.
    document.querySelector(link.hash).scrollIntoView();
  });
}
for (const type of ["click", "auxclick", "contextmenu"]) {  // The last two open a new tab.
  document.addEventListener(type, event => {
    const link = event.target.closest("a[data-page]");
    if (link) leaveBy(link);
  });
}
