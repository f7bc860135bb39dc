document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    document.getElementById("order")?.click();
  }
});

// The first page's Check my draft leaves its text in the tab's storage, since users' text never goes in a URL.
if (location.pathname === "/draft" && sessionStorage.getItem("sentorder.draft")) {
  const { text, split } = JSON.parse(sessionStorage.getItem("sentorder.draft"));
  sessionStorage.removeItem("sentorder.draft");
  new MutationObserver((_, observer) => {
    const box = document.querySelector(".draft .start textarea"); // Gradio draws it later
    if (!box) return;
    observer.disconnect();
    box.value = text;
    document.querySelector(".draft .option input").checked = split === "paragraphs";
    document.querySelector(".draft .start .primary").click();
  }).observe(document.documentElement, { childList: true, subtree: true });
}
