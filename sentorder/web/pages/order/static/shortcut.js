// Ctrl+Enter presses Order. It is part of the page, not a module, so that it works before any has loaded.

document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  document.getElementById("order").click();
});
