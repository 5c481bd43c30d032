// Each calculator fills in its form and returns a sentence. If it cannot answer, the sentence says why.
const rate = (share) => share.toFixed(3).replace(/^0/, "");
const tenths = (chance) => `${(100 * chance).toFixed(1)}%`;
const signed = (number) => (number > 0 ? `+${number}` : `${number}`.replace("-", "−"));

function matchup(form, { home, away, neutral }) {
  const { teams, answers } = data.matchups;
  const answer = answers[Number(neutral.checked)][teams.indexOf(home.value)][teams.indexOf(away.value)];
  if (!answer) return { refusal: "Choose two different teams." };
  const [homeWins, awayWins, tie, lead, homeScore, awayScore, date] = answer;
  const name = (select) => select.selectedOptions[0].text;
  const share = (chance) => chance.replace(/\D/g, "") / 100;
  for (const [select, chance, other, score] of [
    [home, homeWins, awayWins, homeScore],
    [away, awayWins, homeWins, awayScore],
  ]) {
    const side = form.querySelector(`[data-side=${select.name}]`);
    side.classList.toggle("favoured", share(chance) > share(other));
    side.style.setProperty("--share", share(chance));
    side.querySelector(".who").textContent = name(select);
    side.querySelector(".score").textContent = score;
    side.querySelector(".chance").textContent = chance;
  }
  const { unit, tie: tieWord } = form.dataset;
  const margin = lead ? `${name(lead > 0 ? home : away)} by ${Math.abs(lead).toFixed(1)} ${unit}` : "about level";
  const sentences = [date && `They meet on ${date}.`, unit && `On average, ${margin}.`, tie && `The chance of a ${tieWord} is ${tie}.`];
  return { words: sentences.filter(Boolean).join(" ") };
}

function record(form, fields) {
  const { steps, order, answers } = data.records;
  const parts = fields.record.value.trim().split(/\s*(?:[-–—−/:]|and|to)\s*|\s+/);
  if (parts.length < 2 || parts.length > 3 || !parts.every((part) => /^\d+$/.test(part))) {
    return { refusal: `Write a record such as ${fields.record.defaultValue}.` };
  }
  const letters = parts.length === 2 ? ["W", "L"] : order;
  const count = (letter) => Number(parts[letters.indexOf(letter)] ?? 0);
  const [wins, ties] = [count("W"), count("T") + count("D")];
  const games = wins + ties + count("L") + count("OTL");
  if (ties && steps === 1) return { refusal: "This league has no ties. Give wins and losses." };
  if (games >= answers.length) return { refusal: `Give a record of at most ${answers.length - 1} games.` };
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
  const weight = games ? ` The record itself makes up ${Math.round(100 * (1 - prior))}% of the estimate.` : "";
  return { words: `The true rate is between ${rate(low)} and ${rate(high)}, with a chance of ${level}.${weight}` };
}

// What a stake of 1 returns at an American or a decimal price, or null if the text is neither.
function decimalPrice(text) {
  const price = Number(text.replace("−", "-").replace(",", "."));
  if (!Number.isFinite(price)) return null;
  if (Math.abs(price) >= 100) return 1 + (price > 0 ? price / 100 : -100 / price);
  return price > 1 && !text.startsWith("+") ? price : null;
}

function lines(form, { game, side, line, price }) {
  for (const option of side.options) option.text = game.selectedOptions[0].dataset[option.value] ?? option.text;
  const onTotal = ["over", "under"].includes(side.value);
  const { quoted, rows } = data.lines[game.value][onTotal ? "total" : "spread"];
  const listed = `${game.value} ${side.value}`;
  if (line.dataset.listed !== listed) {
    const numbers = rows.map(([number]) => (side.value === "away" ? 0 - number : number));
    line.replaceChildren(...numbers.map((number) => new Option(onTotal ? number : signed(number), number)));
    const unevenness = rows.map(([, [high], [low]]) => Math.abs(high - low));
    line.selectedIndex = unevenness.indexOf(Math.min(...unevenness));
    line.dataset.listed = listed;
  }
  if (!rows.length) return { refusal: "This game has no line worth pricing." };
  const sides = rows[line.selectedIndex].slice(1);
  const [[wins, fair, byModel], [loses]] = ["home", "over"].includes(side.value) ? sides : sides.reverse();
  const figures = [tenths(wins), fair, tenths(byModel), tenths(Math.max(1 - wins - loses, 0))];
  all("dd", form).forEach((cell, index) => (cell.textContent = figures[index]));
  if (!quoted) return { words: "No book’s line is known for this, so the model stands in. A gap from a real price is not a bet." };
  const offered = price.value.trim();
  if (!offered) return { words: "" };
  const decimal = decimalPrice(offered);
  if (!decimal) return { words: "Write a price such as −110, +150 or 1.91." };
  const profit = wins * (decimal - 1) - loses;
  return { words: `At ${offered} the expected ${profit < 0 ? "loss" : "profit"} is ${tenths(Math.abs(profit))} of the stake.` };
}

function calculate(form) {
  const { words, refusal } = { matchup, record, lines }[form.id](form, form.elements);
  form.querySelector("[data-answer]").hidden = Boolean(refusal);
  form.querySelector("[data-words]").textContent = refusal ?? words;
}
