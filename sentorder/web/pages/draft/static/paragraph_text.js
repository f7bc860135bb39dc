// A paragraph's sentences, with the marks of a proposal. No mark takes room, so nothing shifts under the pointer.

import { fill, h } from "../../../static/dom.js";

export const weakJoin = () => h("span.weak", "weak join");

/** `weakJoins` and `arrivals` are positions. An arrival is the gap that a sentence of another paragraph would fill. */
export function paragraphText({ sentences, isOneALine, isCounted, weakJoins, arrivals }) {
  const gap = (position) => {
    const from = arrivals.find(({ to }) => to === position)?.from;
    return h("span.gap", { "data-arrival": from && `from ¶${from}` });
  };
  const node = h("p.sentences");
  sentences.forEach(({ runs }, position) => {
    node.append(
      gap(position),
      h("span.sentence", isCounted && h("span.count", position + 1), h("span.words", styled(runs))),
    );
    if (weakJoins.includes(position)) node.append(" ", weakJoin());
    if (position < sentences.length - 1) node.append(isOneALine ? h("br") : " ");
  });
  node.append(gap(sentences.length));

  /** Highlights the sentence `item`, the `gap` that it would fill or open, and the word of a `cue`. */
  function mark({ kind, item, gap: place, cue }) {
    node.dataset.kind = kind ?? "";
    node.querySelectorAll(".gap").forEach((one, index) => one.classList.toggle("target", index === place));
    node.querySelectorAll(".sentence").forEach((one, index) => {
      one.classList.toggle("moving", index === item && kind !== "break");
      const { runs, text } = sentences[index];
      if (index === cue?.item) fill(one.lastChild, styled(withCue(runs, [...text], cue)));
      else if (one.querySelector(".cue")) fill(one.lastChild, styled(runs));
    });
  }
  return { node, mark };
}

const styled = (runs) =>
  runs.map(([part, styles, isCue]) => {
    const words = styles.length ? h("span", { class: styles.map((style) => `as-${style}`) }, part) : part;
    return isCue ? h("mark.cue", words) : words;
  });

/** The cue counts in the plain text. Runs may have more space than that, and footnote marks, so letters are counted. */
function withCue(runs, characters, cue) {
  const [start, end] = [cue.start, cue.end].map((at) => characters.slice(0, at).filter((one) => one.trim()).length);
  let passed = 0;
  return runs.flatMap(([part, styles]) => {
    if (styles.includes("note")) return [[part, styles]];
    const thirds = ["", "", ""];
    for (const character of part) {
      const isLetter = Boolean(character.trim());
      thirds[passed >= end ? 2 : passed + isLetter > start ? 1 : 0] += character;
      passed += isLetter;
    }
    return thirds.map((text, third) => [text, styles, third === 1]).filter(([text]) => text);
  });
}
