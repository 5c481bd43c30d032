// An address names a team, a game or a calculator's question. Each entry of the history also keeps every
// control's value, and the figures are always drawn from the controls.
const forms = all("form.calculator");

// The fields of each calculator that its address gives, in order.
const ADDRESSED = { matchup: ["home", "away", "neutral"], record: ["record"], lines: ["game", "side", "line", "price"] };

function partsOf(hash) {
  try {
    return hash.slice(1).split("/").map(decodeURIComponent);
  } catch {
    return [];
  }
}

const valueOf = (field) => (field.type === "checkbox" ? (field.checked ? field.name : "") : field.value);
const valuesOf = (form) => ADDRESSED[form.id].map((name) => valueOf(form.elements[name]));
const choices = () => ({ team: chooser.value, forms: forms.map(valuesOf) });

// One field at a time, since a game's lines are listed only once it is chosen.
function fill(form, values) {
  ADDRESSED[form.id].forEach((name, index) => {
    const [field, value] = [form.elements[name], values[index]];
    if (field.type === "checkbox") field.checked = Boolean(value);
    else if (field.options) choose(field, value);
    else field.value = value ?? field.value;
    calculate(form);
  });
}

// Sets the controls that an address names, and gives the part of the page that it leads to.
function follow([kind, ...values]) {
  const form = forms.find(({ id }) => id === kind);
  if (form) fill(form, values);
  if (kind !== "team") return form ?? document.getElementById(location.hash.slice(1));
  choose(chooser, values[0]);
  return document.getElementById("teams");
}

function arrive() {
  const kept = history.state;
  if (kept) {
    choose(chooser, kept.team);
    forms.forEach((form, index) => fill(form, kept.forms[index] ?? []));
  }
  const place = kept ? null : follow(partsOf(location.hash));
  showTeam();
  place?.scrollIntoView();
  if (place?.id === "teams") chooser.focus({ preventScroll: true });
  history.replaceState(choices(), "");
}

for (const form of forms) {
  const update = () => {
    calculate(form);
    const parts = [form.id, ...valuesOf(form).filter(Boolean)];
    history.replaceState(choices(), "", `#${parts.map(encodeURIComponent).join("/")}`);
  };
  form.addEventListener("input", update);
  form.addEventListener("change", update);
  form.addEventListener("submit", (event) => event.preventDefault());
  calculate(form);
}
chooser.addEventListener("change", () => {
  showTeam();
  history.pushState(choices(), "", teamAddress(chooser.value));
});
mine.addEventListener("change", () => {
  withStorage((storage) => storage.setItem(memory, mine.value));
  choose(chooser, mine.value);
  showMine();
  showTeam();
  history.replaceState(choices(), "");
});
addEventListener("popstate", arrive);

withStorage((storage) => choose(mine, storage.getItem(memory)));
choose(chooser, mine.value);
showMine();
await Promise.all(all("[data-chart]").map(draw));
arrive();
document.body.dataset.ready = "";
