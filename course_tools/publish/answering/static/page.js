// Makes a lecture's exercises answerable. The editor loads when the first of them comes near,
// and Python at the first check.

import { button, element, say } from "./elements.js";
import { downloadNotebook } from "./notebook.js";
import { Python } from "./python.js";
import { ask, codeOf, leaveToNotebook, uncover } from "./question.js";
import * as store from "./store.js";

const KEPT = "Your answers are kept in this browser only.";
const NOT_KEPT = "This browser is not saving your answers. Download them before you leave.";

const { lecture } = document.querySelector(".answering-progress").dataset;
const notebook = new URL(`../downloads/${lecture}.ipynb`, import.meta.url);
const about = await fetch(new URL(`${lecture}.json`, import.meta.url), { cache: "no-cache" });
const { questions: all, ...site } = await about.json();

const boxOf = ({ name }) => document.querySelector(`.answering[data-exercise="${name}"]`);
const questions = all.filter(question => boxOf(question) && question.form !== "notebook");
const isRight = ({ name }) => store.read(name, "status") === "RIGHT";
const python = new Python(site);

function run(question, tell, signal) {
  const answers = Object.fromEntries(all.map(each => [each.name, codeOf(each)]));
  const request = { lecture: site.folder, name: question.name, answers };
  const sympy = question.form === "derivation" || /sympy|mpmath/.test(Object.values(answers));
  return python.run({ request, sympy }, tell, signal);
}

function showProgress(panel) {
  const [tally, remark] = [element("strong"), element("span")];
  const download = () =>
    downloadNotebook(notebook, { folder: site.folder, questions: all }).catch(error =>
      say(remark, `The notebook could not be fetched (${error.message}).`),
    );
  const update = () => {
    const right = questions.filter(isRight).length;
    say(tally, `Exercises on this page: ${right} of ${questions.length} right.`);
    say(remark, KEPT);
  };
  const words = element("p", {}, tally, " ", remark);
  panel.replaceChildren(words, button("Download with my answers", download));
  for (const where of ["here", "elsewhere"]) store.changes.addEventListener(where, update);
  update();
}

function warnIfNotSaving() {
  const warning = element("p", { className: "answering-warning", role: "alert" });
  document.body.append(warning);
  store.changes.addEventListener("here", () => say(warning, store.isSaving() ? "" : NOT_KEPT));
}

// If the editor cannot be fetched, the code stays as it is printed.
async function askAll() {
  nearness.disconnect();
  const cm = await import(`./${site.runtime}/codemirror.js`);
  for (const question of questions) ask(boxOf(question), question, { cm, folder: site.folder, run });
}

let asked;
const nearness = new IntersectionObserver(
  entries => entries.some(entry => entry.isIntersecting) && (asked ??= askAll()),
  { rootMargin: "100% 0px" },
);
addEventListener("keydown", event => event.key === "Tab" && (asked ??= askAll()));

document.querySelectorAll(".answering-progress").forEach(showProgress);
warnIfNotSaving();
for (const question of all.filter(boxOf)) {
  if (question.form === "notebook") leaveToNotebook(boxOf(question), question, notebook);
  else nearness.observe(boxOf(question));
  if (isRight(question)) uncover(boxOf(question), question);
}
