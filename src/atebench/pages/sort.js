document.addEventListener("click", (event) => {
  const heading = event.target.closest(".sortable thead th");
  if (!heading) return;
  const descending = heading.ariaSort ? heading.ariaSort === "ascending" : heading.classList.contains("number");
  for (const other of heading.parentNode.children) other.removeAttribute("aria-sort");
  heading.ariaSort = descending ? "descending" : "ascending";
  const body = heading.closest("table").tBodies[0];
  const text = (row) => row.cells[heading.cellIndex].textContent;
  const order = heading.classList.contains("number")
    ? (a, b) => parseFloat(a) - parseFloat(b)
    : new Intl.Collator().compare;
  const rows = [...body.rows].map((row) => [text(row), row]);
  rows.sort(([a], [b]) => !a - !b || (descending ? -1 : 1) * order(a, b) || 0);
  for (const [, row] of rows) body.append(row);
});
