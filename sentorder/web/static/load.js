// The body of a component's `js_on_load`, and so no module. It starts the page's entry module.

// Gradio empties `element` whenever the value changes, so the component lives beside it.
const root = Object.assign(document.createElement("div"), { className: `component ${props.kind}` });
element.after(root);

const gradio = {
  trigger,
  setValue: (value) => (props.value = value),
  /** Calls `draw` now, with whatever came while the module was loading, and whenever Python sends a value. */
  onValue(draw) {
    const redraw = () => draw(props.value ? JSON.parse(JSON.stringify(props.value)) : null);
    watch("value", redraw);
    redraw();
  },
};

import(props.entry)
  .then((page) => page.default(root, gradio))
  .catch((error) => {
    const message = "This page did not load. Check that the app is still running, and reload.";
    root.innerHTML = `<p class="problem" role="alert">${message}</p>`;
    reportError(error);
  });
