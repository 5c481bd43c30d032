// Every figure was worked out in Python. These scripts, which run as one, only look figures up and show them.
const data = JSON.parse(document.getElementById("data").textContent);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const chooser = document.getElementById("team");

// A value that a list does not offer, as from an old address, leaves it as it was.
function choose(select, value) {
  if ([...select.options].some((option) => option.value === value)) select.value = value;
}
