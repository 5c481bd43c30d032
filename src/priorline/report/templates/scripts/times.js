// Start times, in the reader's own zone.
for (const time of document.querySelectorAll("time[data-start]")) {
  const day = { weekday: "short", month: "short", day: "numeric" };
  const clock = { hour: "numeric", minute: "2-digit", timeZoneName: "short" };
  time.textContent = new Date(time.dateTime).toLocaleString("en", { ...day, ...clock });
}
