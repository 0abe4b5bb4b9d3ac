// A click on a column's title sorts the table by it, and another reverses that. Empty cells go last.
const words = new Intl.Collator("en", { numeric: true });

function sortBy(title) {
  const body = title.closest("table").tBodies[0];
  const numeric = title.classList.contains("number");
  const before = title.getAttribute("aria-sort");
  const sign = (before ? before === "ascending" : numeric) ? -1 : 1;
  const keyed = [...body.rows].map((row) => {
    const cell = row.cells[title.cellIndex];
    return { row, key: numeric ? cell.dataset.value : cell.textContent.trim() };
  });
  keyed.sort((a, b) => !a.key - !b.key || sign * (numeric ? a.key - b.key : words.compare(a.key, b.key)));
  body.append(...keyed.map(({ row }) => row));
  for (const other of title.parentNode.cells) other.removeAttribute("aria-sort");
  title.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
}

for (const title of document.querySelectorAll("table.sortable thead th")) {
  const button = document.createElement("button");
  button.append(...title.childNodes);
  title.append(button);
  title.addEventListener("click", () => sortBy(title));
}
