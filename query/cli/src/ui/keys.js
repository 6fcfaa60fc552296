// Keyboard shortcuts and the choice of theme. Every page works without this script.
"use strict";

const root = document.documentElement;

function switchTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.dataset.theme = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
  // Back at the system's theme, the page follows the system again.
  if (root.dataset.theme === system) localStorage.removeItem("theme");
  else localStorage.setItem("theme", root.dataset.theme);
}

function focusSearch() {
  const box = document.getElementById("search");
  box.focus();
  box.select();
}

// The marked line of source, unless the visitor has since moved to a link.
function markedLine() {
  return document.activeElement.matches("a:not(.line)") ? null : document.querySelector(".source :target");
}

function move(step) {
  const line = markedLine();
  if (line) {
    const next = step > 0 ? line.nextElementSibling : line.previousElementSibling;
    if (next) location.replace(`#${next.id}`);
    return;
  }
  const all = document.querySelectorAll("main a[href]:not([tabindex='-1'], nav a)");
  const links = [...all].filter((link) => link.checkVisibility());
  const current = links.indexOf(document.activeElement);
  const firstInSight = links.find((link) => link.getBoundingClientRect().top >= 0);
  (current < 0 ? firstInSight : links[current + step])?.focus();
}

const shortcuts = new Map([
  ["/", focusSearch],
  ["j", () => move(1)],
  ["k", () => move(-1)],
  ["t", switchTheme],
]);

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("input")) {
    if (event.key === "Escape") event.target.blur();
    return;
  }
  const tab = document.querySelectorAll(".bar nav a")[Number(event.key) - 1];
  const action = tab ? () => tab.click() : shortcuts.get(event.key);
  if (action) {
    event.preventDefault();
    action();
  }
});

document.addEventListener("click", (event) => {
  if (event.target.closest("#theme")) switchTheme();
});

// Last, because a browser that blocks storage throws here. The script is in the head, so nothing has been drawn yet.
if (localStorage.getItem("theme")) root.dataset.theme = localStorage.getItem("theme");
