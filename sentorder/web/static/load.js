// The body of a component's `js_on_load`, and so no module. It starts the page's entry module.

// Gradio may empty `element`, so the component lives beside it.
const root = Object.assign(document.createElement("div"), { className: `component ${props.kind}` });
element.after(root);

import(`/modules/pages/${props.folder}/static/page.js`)
  .then((page) => page.default(root))
  .catch((error) => {
    const message = "This page did not load. Check that the app is still running, and reload.";
    root.innerHTML = `<p class="problem" role="alert">${message}</p>`;
    reportError(error);
  });
