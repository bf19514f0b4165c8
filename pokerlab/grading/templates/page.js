// On a student's or a pair's page: carry the report's view on, and walk the list that led here.
// report.js says what the address holds. Without this, Previous and Next go by name.
const view = new URLSearchParams(location.search);
const walk = view.get("walk")?.split(" ") ?? [];
const place = walk.indexOf(view.get("at"));
const PAGE = /^(?:students|pairs)\/([^/]*)\.html(?:#.*)?$/;

function withView(address, change) {
  const url = new URL(address, location.href);
  const changed = new URLSearchParams(view);
  change(changed);
  url.search = changed;
  return url.href;
}

function step(link, words, page) {
  const stem = PAGE.exec(page ?? "")?.[1];
  link.hidden = !stem;
  if (stem) {
    const isStudent = page.startsWith("students/");
    link.href = withView(`../${page}`, changed => changed.set("at", page));
    link.textContent = isStudent ? `${words}: ${decodeURIComponent(stem).replaceAll("_", " ")}` : words;
  }
}

if (view.has("list")) {
  // A page that is not on the list leads back to the same place in it.
  for (const link of document.querySelectorAll("a[data-page], .back")) {
    link.href = withView(link.href, changed => changed.delete("walk"));
  }
  document.querySelector(".back").hash = "";
  step(document.querySelector("[rel=prev]"), "Previous", place >= 0 ? walk[place - 1] : null);
  step(document.querySelector("[rel=next]"), "Next", place >= 0 ? walk[place + 1] : null);
  document.querySelector(".place").textContent = place >= 0 ? `${place + 1} of ${walk.length}` : "";
}
