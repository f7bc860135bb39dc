// What both halves of the page share. The work lasts as long as the browser's tab, and is kept nowhere else.

const STORED = "sentorder.exercises";
const TYPING_PAUSE = 350;

const work = {
  text: "",
  notes: [],
  exercises: [], // each {title, sentences, given}, and `source`: its sentences as they were read
  giveFirst: false,
  settings: { title: "", instruction: "", versions: 1, seed: 1, labels: "letters", answer_key: true, paper: "a4" },
  answers: "",
  key: "",
  ...JSON.parse(sessionStorage.getItem(STORED)),
};
addEventListener("pagehide", () => sessionStorage.setItem(STORED, JSON.stringify(work)));

const root = mount("review exercises", () => {});
const note = (...text) => h("p", { class: "note" }, ...text);
const route = async (path, body) => (await ask(`exercises/${path}`, body)).json();

const worksheet = () => ({
  ...work.settings,
  exercises: work.exercises.map(({ title, sentences, given }) => ({ title, sentences, given })),
});

async function upload(path, file) {
  const headers = { "Content-Type": "application/octet-stream" };
  return (await ask(`exercises/${path}?${query({ name: file.name })}`, file, { headers })).json();
}

async function download(path, body, name) {
  const href = URL.createObjectURL(await (await ask(`exercises/${path}`, body)).blob());
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A button that chooses a file. A file dropped on `target` counts too. */
function fileButton(label, target, open) {
  const take = (file) => file && open(file);
  const input = h("input", { type: "file", hidden: true, onchange: () => (take(input.files[0]), (input.value = "")) });
  const hasFile = (event) => event.dataTransfer.types.includes("Files");
  target.addEventListener("dragover", (event) => hasFile(event) && event.preventDefault());
  target.addEventListener("drop", (event) => hasFile(event) && (event.preventDefault(), take(event.dataTransfer.files[0])));
  return [button(label, () => input.click()), input];
}

/** Runs `job` after a pause, or at once with `.now()`. `job` gets a function that tells whether a later run has begun. */
function whenCalm(job) {
  let timer, running;
  let turns = 0;
  const later = () => (clearTimeout(timer), (timer = setTimeout(later.now, TYPING_PAUSE)));
  later.now = (...values) => {
    const turn = ++turns;
    timer = clearTimeout(timer);
    return (running = job(() => turn !== turns, ...values));
  };
  later.settled = () => (timer ? later.now() : running);
  return later;
}

/** Fills `node`. A control with an id keeps the focus. */
function refill(node, ...children) {
  const focused = node.contains(document.activeElement) && document.activeElement.id;
  fill(node, ...children);
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}
