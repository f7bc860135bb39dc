// The exported report: the viewer alone, on the runs that are inside the file.

import { viewer } from "./viewer.js";

document.body.classList.toggle("dark", matchMedia("(prefers-color-scheme: dark)").matches);
const { runs } = JSON.parse(document.getElementById("trace").textContent);
const views = viewer();
document.querySelector("main").append(views.root);
runs.forEach((run, place) => views.show(place, run));
