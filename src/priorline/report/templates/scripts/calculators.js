// Each calculator fills in its form and returns a sentence. If it cannot answer, the sentence says why.
const rate = (share) => share.toFixed(3).replace(/^0/, "");

function matchup(form, { home, away, neutral }) {
  const { teams, answers } = data.matchups;
  const answer = answers[Number(neutral.checked)][teams.indexOf(home.value)][teams.indexOf(away.value)];
  if (!answer) return { refusal: "Choose two different teams." };
  const [homeWins, awayWins, tie, lead, homeScore, awayScore] = answer;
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
  const sentences = [unit && `On average, ${margin}.`, tie && `The chance of a ${tieWord} is ${tie}.`];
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

function lines(form, { game, market, line }) {
  const ladder = data.lines[game.value][market.value];
  const { home, away } = game.selectedOptions[0].dataset;
  const [first, second] = market.value === "spread" ? [home, away] : ["Over", "Under"];
  const listed = `${game.value} ${market.value}`;
  if (line.dataset.listed !== listed) {
    line.replaceChildren(...ladder.map(([number]) => new Option(`${first} ${number}`, number)));
    line.selectedIndex = Math.floor(ladder.length / 2);
    line.dataset.listed = listed;
  }
  if (!ladder.length) return { refusal: "This game has no line worth pricing." };
  const [number, mirror, wins, price, otherWins, otherPrice, push] = ladder[line.selectedIndex];
  const texts = [`${first} ${number}`, wins, price, `${second} ${mirror}`, otherWins, otherPrice];
  all("tbody :is(th, td)", form).forEach((cell, index) => (cell.textContent = texts[index]));
  return { words: push && `A push, which returns the stake, has a chance of ${push}.` };
}

function calculate(form) {
  const { words, refusal } = { matchup, record, lines }[form.id](form, form.elements);
  form.querySelector("[data-answer]").hidden = Boolean(refusal);
  form.querySelector("[data-words]").textContent = refusal ?? words;
}
