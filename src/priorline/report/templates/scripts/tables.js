// Sorting, the edge that shows where a list goes on, and where a bracket opens.
function sortBy(heading) {
  const table = heading.closest("table");
  const flipped = { ascending: "descending", descending: "ascending" };
  const order = flipped[heading.getAttribute("aria-sort")] ?? heading.dataset.first;
  for (const other of all("[aria-sort]", table)) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", order);
  const keyed = [...table.tBodies[0].rows].map((row) => {
    const cell = row.cells[heading.cellIndex];
    return { row, number: Number(cell.dataset.value), text: (cell.querySelector("a") ?? cell).innerText };
  });
  const ascending = (a, b) => (Number.isNaN(a.number) ? a.text.localeCompare(b.text) : a.number - b.number);
  keyed.sort(order === "ascending" ? ascending : (a, b) => ascending(b, a));
  table.tBodies[0].append(...keyed.map(({ row }) => row));
}

function markOverflow(list) {
  const scrolls = getComputedStyle(list).overflow !== "visible";
  list.classList.toggle("more-below", scrolls && list.scrollTop + list.clientHeight < list.scrollHeight - 2);
  list.classList.toggle("more-right", scrolls && list.scrollLeft + list.clientWidth < list.scrollWidth - 2);
}

for (const heading of all("th[data-first]")) heading.addEventListener("click", () => sortBy(heading));
for (const list of all(".scroller")) {
  const sizes = new ResizeObserver(() => requestAnimationFrame(() => markOverflow(list)));
  for (const part of [list, list.firstElementChild]) sizes.observe(part);
  list.addEventListener("scroll", () => markOverflow(list));
}

// A bracket that is wider than the screen opens at the earliest round in play.
const bracket = document.querySelector(".bracket");
if (bracket) {
  const starts = all("[data-open]", bracket).map((card) => card.getBoundingClientRect().x - bracket.getBoundingClientRect().x);
  if (starts.length) bracket.parentElement.scrollLeft = Math.min(...starts);
}
