// Collapsed lists are printed open. style.css does that too, but only in the newest browsers.
let openedToPrint = [];
addEventListener("beforeprint", () => {
  openedToPrint = [...document.querySelectorAll("details[id]:not([open])")];
  for (const fold of openedToPrint) fold.open = true;
});
addEventListener("afterprint", () => {
  for (const fold of openedToPrint) fold.open = false;
});
