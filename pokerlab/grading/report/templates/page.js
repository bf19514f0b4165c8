// On a student's or a pair's page: make Previous and Next follow the list that the teacher came
// from. report.js describes the parameters in the address. Without them, the order is by name.
const view = new URLSearchParams(location.search);
const names = view.getAll("name");
const position = view.getAll("page").indexOf(view.get("at"));
const back = document.querySelector(".back");

function nameAt(index) {
  const name = document.createElement("bdi");
  name.textContent = names[index];
  return name;
}

// The link goes through the report, because grade may have deleted pages since the list was made.
function setStepLink(link, label, step) {
  link.hidden = position < 0 || names[position + step] === undefined;
  if (link.hidden) return;
  link.href = back.href;
  link.search = `${view}&step=${step}`;
  link.hash = "stepping";
  link.replaceChildren(`${label}: `, nameAt(position + step));
}

if (view.has("list")) {
  // A visit to another page, such as a comparison, keeps the position in the list.
  for (const link of document.querySelectorAll("a[data-page], .back")) link.search = view;
  back.hash = "";
  setStepLink(document.querySelector("[rel=prev]"), "Previous", -1);
  setStepLink(document.querySelector("[rel=next]"), "Next", 1);
}
if (position >= 0) {
  const label = document.querySelector(".position");
  const isInList = view.get("at").split("#")[0] === document.querySelector(".top-bar").dataset.page;
  label.append(`${position + 1} of ${names.length}`);
  if (!isInList) label.append(": ", nameAt(position));
}
