// Every figure was worked out in Python. This script only looks figures up, formats them and sorts rows.
const data = JSON.parse(document.getElementById("data").textContent);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];

const percent = (chance) => (chance < 0.01 ? "<1%" : chance > 0.99 ? ">99%" : `${Math.round(100 * chance)}%`);
const rate = (share) => share.toFixed(3).replace(/^0/, "");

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

const chooser = document.getElementById("team");
const teamViews = [];

function showTeam() {
  for (const panel of all("[data-panel]")) panel.hidden = panel.dataset.panel !== chooser.value;
  for (const list of all(".log .scroller")) list.scrollTop = 0;
  for (const view of teamViews) view.signal("team", chooser.value).resize().runAsync();
}

async function draw(holder) {
  const spec = data.charts[holder.dataset.chart];
  const team = spec.params?.[0];
  if (team) team.value = chooser.value;
  const { view } = await vegaEmbed(holder, spec, { renderer: "svg", actions: false });
  if (team) teamViews.push(view);
}

// An answer fills in the form and returns a sentence. If it cannot, the sentence says why.
function calculator(id, answer) {
  const form = document.getElementById(id);
  const update = () => {
    const { words, refusal } = answer(form, form.elements);
    form.querySelector("[data-answer]").hidden = Boolean(refusal);
    form.querySelector("[data-words]").textContent = refusal ?? words;
  };
  form.addEventListener("input", update);
  form.addEventListener("change", update);
  form.addEventListener("submit", (event) => event.preventDefault());
  update();
}

function matchup(form, { home, away, neutral }) {
  const { teams, answers } = data.matchups;
  const answer = answers[Number(neutral.checked)][teams.indexOf(home.value)][teams.indexOf(away.value)];
  if (!answer) return { refusal: "Choose two different teams." };
  const [homeWins, awayWins, tie, margin, homeScore, awayScore] = answer;
  const name = (select) => select.selectedOptions[0].text;
  for (const [select, chance, other, score] of [
    [home, homeWins, awayWins, homeScore],
    [away, awayWins, homeWins, awayScore],
  ]) {
    const side = form.querySelector(`[data-side=${select.name}]`);
    side.classList.toggle("favoured", chance > other);
    side.style.setProperty("--share", chance);
    side.querySelector(".who").textContent = name(select);
    side.querySelector(".score").textContent = score?.toFixed(1) ?? "";
    side.querySelector(".chance").textContent = percent(chance);
  }
  const { unit, draws } = form.dataset;
  const lead = `On average, ${name(margin >= 0 ? home : away)} by ${Math.abs(margin).toFixed(1)} ${unit}.`;
  return { words: [unit && lead, draws && `The chance of a draw is ${percent(tie)}.`].filter(Boolean).join(" ") };
}

function record(form, fields) {
  const { steps, answers } = data.records;
  const counts = [fields.wins, fields.losses, fields.ties].map((field) => Number(field?.value ?? 0));
  const [wins, losses, ties] = counts;
  const games = wins + losses + ties;
  if (!counts.every((count) => Number.isInteger(count) && count >= 0) || games >= answers.length) {
    return { refusal: `Give whole numbers that add up to at most ${answers.length - 1} games.` };
  }
  const [estimate, low, high, prior] = answers[games][steps * wins + ties].map((figure) => figure / 1000);
  const share = (wins + ties / 2) / games;
  const bar = form.querySelector(".interval");
  for (const [name, value] of Object.entries({ at: estimate, low, high })) {
    bar.style.setProperty(`--${name}`, `${100 * value}%`);
  }
  bar.firstElementChild.hidden = !games;
  bar.firstElementChild.style.left = `${100 * share}%`;
  form.querySelector("[data-estimate]").textContent = rate(estimate);
  form.querySelector("[data-record]").textContent = games ? `◆ record ${rate(share)}` : "";
  const { level } = form.querySelector("[data-words]").dataset;
  const weight = games ? ` The record itself makes up ${percent(1 - prior)} of the estimate.` : "";
  return { words: `The true rate is between ${rate(low)} and ${rate(high)}, with a chance of ${level}.${weight}` };
}

for (const heading of all("th[data-first]")) heading.addEventListener("click", () => sortBy(heading));
for (const link of all("a[data-team]")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    chooser.value = link.dataset.team;
    showTeam();
    document.getElementById("teams").scrollIntoView();
    chooser.focus({ preventScroll: true });
  });
}
for (const time of all("time[data-start]")) {
  const local = { weekday: "short", month: "short", day: "numeric", hour: "numeric", minute: "2-digit" };
  time.textContent = new Date(time.dateTime).toLocaleString("en", local);
}
chooser.addEventListener("change", showTeam);
calculator("matchup", matchup);
calculator("record", record);
await Promise.all(all("[data-chart]").map(draw));
showTeam();
document.body.dataset.ready = "";
