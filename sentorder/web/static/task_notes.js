// What stands beside a task's sentences: its metadata, and the collection's guidelines.

import { h } from "./dom.js";

const asText = (value) => (typeof value === "string" ? value : JSON.stringify(value));

export function metadataList(metadata) {
  const pair = ([name, value]) => h("div", h("dt", { dir: "auto" }, name), h("dd", { dir: "auto" }, asText(value)));
  const pairs = Object.entries(metadata);
  return pairs.length > 0 && h("dl.metadata", { "aria-label": "Metadata" }, pairs.map(pair));
}

/** The elements of a tree from guidelines.py. */
export const fromTree = (nodes) =>
  nodes.map((node) => (typeof node === "string" ? node : h(node[0], node[1], fromTree(node.slice(2)))));
