// Every figure was worked out in Python. These scripts, which run as one, only look figures up and show them.
const data = JSON.parse(document.getElementById("data").textContent);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const chooser = document.getElementById("team");

// A value that a list does not offer, as from an old address, leaves it as it was.
function choose(select, value) {
  if ([...select.options].some((option) => option.value === value)) select.value = value;
}

for (const time of all("time[data-start]")) {
  const day = { weekday: "short", month: "short", day: "numeric" };
  const clock = { hour: "numeric", minute: "2-digit", timeZoneName: "short" };
  time.textContent = new Date(time.dateTime).toLocaleString("en", { ...day, ...clock });
}
