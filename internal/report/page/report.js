"use strict";
const nav = document.querySelector("nav");
const search = document.getElementById("search");
const rule = document.getElementById("rule");
const groups = [...document.querySelectorAll(".group")].map((element) => ({
  element,
  rows: [...element.querySelectorAll("li")].map((row) => ({ row, text: (element.dataset.rule + " " + row.textContent).toLowerCase() })),
}));

function filter() {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const levels = [...nav.querySelectorAll("input:checked")].map((box) => box.value);
  let shown = 0;
  let total = 0;
  for (const { element, rows } of groups) {
    const wanted = levels.includes(element.dataset.level) && ["", element.dataset.rule].includes(rule.value);
    const before = shown;
    for (const { row, text } of rows) {
      const hidden = !wanted || !words.every((word) => text.includes(word));
      if (row.hidden !== hidden) row.hidden = hidden;
      if (!hidden) shown++;
    }
    total += rows.length;
    element.hidden = shown === before;
    if (words.length > 0 || rule.value !== "") element.open = true;
  }
  document.getElementById("count").value = `${shown} of ${total}`;
}

function revealLinkedFinding() {
  const row = document.getElementById(location.hash.slice(1));
  if (!row?.closest(".group")) return;
  row.closest(".group").open = true;
  row.closest("details").open = true;
  row.scrollIntoView();
}

if (nav) {
  for (const id of [...new Set(groups.map(({ element }) => element.dataset.rule))].sort()) rule.add(new Option(id));
  nav.hidden = false;
  nav.addEventListener("input", filter);
  addEventListener("hashchange", revealLinkedFinding);
  filter();
  revealLinkedFinding();
}
