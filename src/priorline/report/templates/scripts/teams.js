// The team on show, and the reader's own, which the browser remembers for each league.
const mine = document.getElementById("my-team");
const memory = `priorline team ${mine.dataset.league}`;
const cards = all(".game");

const teamAddress = (team) => `#team/${encodeURIComponent(team)}`;
const panelOf = (team) => all("div[data-panel]").find((panel) => panel.dataset.panel === team);

function showTeam() {
  for (const panel of all("[data-panel]")) panel.hidden = panel.dataset.panel !== chooser.value;
  for (const list of all(".log .scroller")) list.scrollTop = 0;
  const track = document.querySelector("[data-chart=track]")?.parentElement;
  if (track) track.hidden = panelOf(chooser.value).dataset.games === "0";
  drawTeam();
}

function showMine() {
  const summary = document.getElementById("my-summary");
  summary.replaceChildren();
  const plays = (card) => all("[data-team]", card).some((link) => partsOf(link.hash)[1] === mine.value);
  document.querySelector(".games")?.append(...cards.filter(plays), ...cards.filter((card) => !plays(card)));
  if (!mine.value) return;
  const link = Object.assign(document.createElement("a"), { href: teamAddress(mine.value) });
  link.textContent = mine.selectedOptions[0].text;
  const facts = all(".tiles > div", panelOf(mine.value)).map((tile) => {
    const [label, value, note] = all("dt, strong, span", tile).map((part) => part.textContent);
    const textContent = label === "Next game" ? `${label} ${value} (${note})` : `${label}: ${value}`;
    return [" · ", Object.assign(document.createElement("span"), { textContent })];
  });
  summary.append(link, ...facts.flat());
}

// A browser may refuse storage to a file. The choice then lasts for this visit.
function withStorage(use) {
  try {
    use(localStorage);
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
  }
}
