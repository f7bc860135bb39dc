// Where there is a login: hides the links that this account cannot follow, and adds Sign out.
fetch("/api/account").then(async (response) => {
  const account = response.ok && (await response.json());
  if (!account.name) return;
  const form = Object.assign(document.createElement("form"), { method: "post", action: "/logout", id: "sign-out" });
  form.appendChild(document.createElement("button")).textContent = `Sign out ${account.name}`;

  function dress() {
    const navbar = document.querySelector(".nav-holder nav");
    if (!navbar || navbar.contains(form)) return;
    for (const link of navbar.querySelectorAll("a"))
      if (account.closed_pages.includes(link.pathname)) link.style.display = "none";
    navbar.append(form);
  }

  new MutationObserver(dress).observe(document.body, { childList: true, subtree: true }); // Gradio draws it later
  dress();
});
