// On a student's or a pair's page: carry the report's view on, and walk the list that led here.
// report.js says what the address holds. Without this, Previous and Next go by name.
const view = new URLSearchParams(location.search);
const pages = view.getAll("page");
const place = pages.indexOf(view.get("at"));

function leadTo(link, words, otherPlace) {
  link.hidden = place < 0 || !/^(students|pairs)\/[^/]+$/.test(pages[otherPlace] ?? "");
  if (link.hidden) return;
  const there = new URLSearchParams(view);
  there.set("at", pages[otherPlace]);
  link.href = `../${pages[otherPlace]}`;
  link.search = there;
  const name = document.createElement("bdi");
  name.textContent = view.getAll("name")[otherPlace];
  link.replaceChildren(`${words}: `, name);
}

if (view.has("list")) {
  // Any other page leads back to this one's place in the list.
  const withoutTheList = new URLSearchParams(view);
  withoutTheList.delete("page");
  withoutTheList.delete("name");
  for (const link of document.querySelectorAll("a[data-page], .back")) link.search = withoutTheList;
  document.querySelector(".back").hash = "";

  leadTo(document.querySelector("[rel=prev]"), "Previous", place - 1);
  leadTo(document.querySelector("[rel=next]"), "Next", place + 1);
  document.querySelector(".place").textContent = place < 0 ? "" : `${place + 1} of ${pages.length}`;
}
