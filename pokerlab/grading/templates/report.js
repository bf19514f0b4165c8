// Sorts and filters the table of students. Without it, the page still shows everything.
const table = document.querySelector(".scores");
const body = table.tBodies[0];
const filters = document.querySelector("form");
const { words, kind, count } = filters.elements;

function plain(text) {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}

function filter() {
  const wanted = plain(words.value).split(/[\s,]+/);
  let shown = 0;
  for (const row of body.rows) {
    const name = plain(row.querySelector("a").textContent);
    const isOfKind = !kind.value || row.dataset.kinds.split("|").includes(kind.value);
    row.hidden = !(isOfKind && wanted.every(word => name.includes(word)));
    shown += !row.hidden;
  }
  count.value = `${shown} of ${body.rows.length}`;
}

function sort(heading) {
  const isAscending = heading.getAttribute("aria-sort") !== "ascending";
  const value = row => Number(row.cells[heading.cellIndex].dataset.value);
  const order = (one, other) => (value(one) - value(other)) * (isAscending ? 1 : -1);
  body.append(...[...body.rows].sort(order));
  for (const other of table.tHead.rows[0].cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", isAscending ? "ascending" : "descending");
}

filters.hidden = false;
filters.addEventListener("input", filter);
filters.addEventListener("submit", event => event.preventDefault());
addEventListener("pageshow", filter);  // On going back, the browser fills the form in again.
for (const button of table.querySelectorAll("button")) {
  button.addEventListener("click", () => sort(button.parentElement));
}
for (const link of document.querySelectorAll("a[data-kind]")) {
  link.addEventListener("click", () => {
    words.value = "";
    kind.value = link.dataset.kind;
    filter();
  });
}
