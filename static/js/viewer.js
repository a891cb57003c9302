// Pointing at a detail lights up the words that it came from.

function light(row, isLit) {
  const marks = document.querySelectorAll(`mark[data-details~="${row.dataset.detail}"]`);
  for (const each of [row, ...marks]) each.classList.toggle("lit", isLit && marks.length > 0);
}

for (const row of document.querySelectorAll("[data-detail]")) {
  for (const name of ["mouseenter", "focus"]) row.addEventListener(name, () => light(row, true));
  for (const name of ["mouseleave", "blur"]) row.addEventListener(name, () => light(row, false));
}
