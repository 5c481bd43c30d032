// Charts, whose values can be read by pointer, tap or keyboard.
const teamViews = [];
const readingHint = document.querySelector(".readout")?.textContent;

const pointsOf = (holder) => all("path, line", holder).filter((mark) => mark.__data__?.tooltip);

function readOut(holder, point) {
  for (const other of all(".chosen", holder)) other.classList.remove("chosen");
  point?.classList.add("chosen");
  const values = Object.entries(point?.__data__.tooltip ?? {}).map((pair) => pair.join(" ").trim());
  holder.nextElementSibling.textContent = values.join(" · ") || readingHint;
}

function readNearest(holder, { clientX, clientY }) {
  const distance = (point) => {
    const { x, y, width, height } = point.getBoundingClientRect();
    return Math.hypot(x + width / 2 - clientX, (y + height / 2 - clientY) / 4);
  };
  readOut(holder, pointsOf(holder).sort((a, b) => distance(a) - distance(b))[0]);
}

function readNext(holder, event) {
  const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
  if (!step || event.altKey || event.metaKey) return;
  event.preventDefault();
  const points = pointsOf(holder);
  const now = points.findIndex((point) => point.classList.contains("chosen"));
  readOut(holder, points.at((now < 0 ? Math.min(step, 0) : now + step) % points.length));
}

async function draw(holder) {
  const spec = data.charts[holder.dataset.chart];
  const team = spec.params?.[0];
  if (team) team.value = chooser.value;
  const { view } = await vegaEmbed(holder, spec, { renderer: "svg", actions: false });
  if (team) teamViews.push({ holder, view });
  holder.addEventListener("click", (event) => readNearest(holder, event));
  holder.addEventListener("keydown", (event) => readNext(holder, event));
}

function drawTeam() {
  for (const { holder, view } of teamViews) {
    readOut(holder, null);
    if (holder.clientWidth) view.width(holder.clientWidth).signal("team", chooser.value).resize().runAsync();
  }
}
