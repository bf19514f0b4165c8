// Sorts and filters the table of students, and keeps the teacher's place. Without it, the page
// still shows everything.
//
// The whole view is in the address, because files on disk share no other storage:
//   words, kind   the filters          sort, order   the column, and its direction
//   open          each opened fold     list, at      the link to come back to
// A page that is opened from here gets the same, and each `page` and `name` of that list.
const table = document.querySelector(".scores");
const body = table.tBodies[0];
const headings = [...table.tHead.rows[0].cells];
const filters = document.querySelector("form");
const { words, kind, count } = filters.elements;
const folds = [...document.querySelectorAll("details[id]")];
const rowsByName = [...body.rows];

// Searching.

const LATIN = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ", "AE", "OE"];
const baseLetters = new Intl.Collator("en", { sensitivity: "base" });

// "O’Đào, Zoë" gives ODAO and ZOE.
function wordsOf(text) {
  const asLatin = letter => LATIN.find(one => baseLetters.compare(letter, one) === 0) ?? letter;
  const letters = text.normalize("NFKD").toUpperCase().replace(/[\p{M}\p{Cf}\p{Lm}'‘’`]/gu, "");
  return letters.replace(/[^\0-\x7f]/gu, asLatin).split(/[\p{P}\p{S}\s]/u).filter(Boolean);
}

// A word that is typed may be within one of theirs, or run several together, as in "obrienmia".
function searchIn(row) {
  const [name, id = []] = [...row.querySelectorAll("bdi")].map(part => wordsOf(part.textContent));
  // Their words hold no punctuation, so nothing in them is special in a pattern.
  const runTogether = word => {
    const lastBegun = word.replace(new RegExp(`^(${name.join("|")})+`, "u"), "");
    return name.some(one => one.startsWith(lastBegun));
  };
  return word => [...name, ...id].some(one => one.includes(word)) || runTogether(word);
}

const hasWord = new Map(rowsByName.map(row => [row, searchIn(row)]));

// The view.

function filter() {
  const wanted = wordsOf(words.value);
  for (const row of rowsByName) {
    const isOfKind = !kind.value || row.dataset.kinds.split("|").includes(kind.value);
    row.hidden = !(isOfKind && wanted.every(hasWord.get(row)));
  }
  count.value = `${rowsByName.filter(row => !row.hidden).length} of ${rowsByName.length}`;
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
  if (kind.selectedIndex < 0) kind.value = "";  // Since the last run, nobody is of that kind.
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
  const fellows = linksOf(list).filter(one => folderOf(one) === folderOf(link));
  for (const [page, name] of new Map(fellows.map(one => [one.dataset.page, one.textContent]))) {
    view.append("page", page);
    view.append("name", name.trim());
  }
  link.search = view;
}

// The student may have left the list, or the list the report, if grade has run meanwhile.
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

filters.hidden = false;
fit();
addEventListener("resize", fit);
show(new URLSearchParams(location.search));
addEventListener("popstate", () => show(new URLSearchParams(location.search)));
addEventListener("pageshow", () => comeBack(new URLSearchParams(location.search)));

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
for (const fold of folds) {
  // `toggle` comes late. By then, the address may hold the way back, which must stay.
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
    history.pushState(null, "", `?${currentView()}`);  // So that Back brings back the old filter.
    document.querySelector(link.hash).scrollIntoView();
  });
}
for (const type of ["click", "auxclick", "contextmenu"]) {  // The last two open a new tab.
  document.addEventListener(type, event => {
    const link = event.target.closest("a[data-page]");
    if (link) leaveBy(link);
  });
}
