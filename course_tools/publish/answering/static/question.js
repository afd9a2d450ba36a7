// One exercise on the page: its editor or form, its buttons, its hints and its verdict.

import { editor } from "./editor.js";
import { button, element, say } from "./elements.js";
import { FORMS } from "./forms.js";
import * as store from "./store.js";

const VERDICTS = {
  RIGHT: "✓ Right",
  VARIANT: "≈ A valid variant",
  WRONG: "✗ Not yet right",
  CRASHED: "! Crashed",
};
const CHANGED = "This exercise has changed since you answered it. Your answer is kept: check it again.";
const WITHHELD = `<p class="answering-remark">That was the last hint. The solution has not been released.</p>`;
const megabytes = bytes => (bytes / 1e6).toFixed(0);

export const codeOf = question => store.read(question.name, "code") ?? question.starter;

// The nearest element before or after `box`, in the order of the page, that matches.
function nearest(box, selector, side) {
  const all = [...document.querySelectorAll(selector)];
  const onSide = all.filter(other => box.compareDocumentPosition(other) & side);
  return onSide.at(side === Node.DOCUMENT_POSITION_PRECEDING ? -1 : 0);
}
const before = (box, selector) => nearest(box, selector, Node.DOCUMENT_POSITION_PRECEDING);
const after = (box, selector) => nearest(box, selector, Node.DOCUMENT_POSITION_FOLLOWING);

export function uncover(box, question) {
  if (question.uncovers) after(box, "details.spoiler").open = true;
}

export function leaveToNotebook(box, question, notebook) {
  const cause = question.needs ? ["needs ", element("code", {}, question.needs), ", which"] : [];
  const link = element("a", { href: notebook, download: "" }, "the lecture's notebook");
  const words = ["This exercise ", ...cause, " cannot run in a browser. Answer it in ", link, "."];
  box.append(element("p", { className: "answering-remark" }, ...words));
}

export function ask(box, question, { cm, folder, run }) {
  const { name } = question;
  const title = before(box, "article :is(h2, h3, h4)")?.firstChild.textContent ?? name;
  const save = fields => store.write(name, { ...fields, lecture: folder });
  const edit = code => {
    save({ code, cell: store.read(name, "cell") ?? question.cell });
    show();
  };
  let stopper = null; // while a check is running
  let again = false; // whether another was asked for meanwhile

  const actions = { code: codeOf(question), label: `Your answer to ${title}`, edit, check };
  const input = FORMS[question.form]?.(question, actions) ?? editor(cm, question, actions);
  const checker = button("Check", check, "answering-main");
  const hinter = button("Hint", nextHint);
  const stop = button("Stop", () => stopper.abort());
  const restart = button("Start again", startAgain, "answering-quiet");
  const standing = element("span", { className: "answering-standing" });
  const bar = element("progress", { hidden: true, ariaLabel: "Loading Python" });
  const remark = element("p", { className: "answering-remark" });
  const verdict = element("div", { className: "answering-verdict", role: "status" });
  const hints = element("div", { className: "answering-hints", ariaLive: "polite" });
  const essay = element("textarea", { rows: 6, oninput: () => save({ essay: essay.value }) });
  checker.hidden = !!input.checksItself;
  restart.hidden = question.form in FORMS;
  stop.hidden = true;

  const buttons = [checker, hinter, stop, ...(input.tools ?? []), restart, standing, bar];
  const row = element("div", { className: "answering-buttons" }, ...buttons);
  Object.assign(box, { role: "group", ariaLabel: title });
  box.append(input.node, row, remark, verdict, hints);
  if (question.shown) before(box, ".tag_exercise").hidden = true;
  if (question.essay) {
    const label = element("label", {}, "Your answer. Write it here, or on paper.", essay);
    before(box, "article details").before(element("div", { className: "answering" }, label));
  }
  store.changes.addEventListener("elsewhere", show);
  show();

  function show() {
    const [code, status] = [codeOf(question), store.read(name, "status")];
    input.show(code);
    const written = store.read(name, "essay") ?? "";
    if (essay.value !== written) essay.value = written;
    restart.disabled = code === question.starter;
    say(remark, (store.read(name, "cell") ?? question.cell) === question.cell ? "" : CHANGED);
    showHints();
    if (stopper) return;
    const words = VERDICTS[status] ?? "";
    if (words && store.read(name, "checked") !== code) say(standing, `${words}, before your changes`);
    else say(standing, verdict.hasChildNodes() ? "" : words);
  }

  function showHints() {
    const count = Number(store.read(name, "hints"));
    const all = [...question.hints, ...(question.solution ? [question.solution] : [])];
    const shown = [...all.slice(0, count), ...(count >= all.length && !question.solution ? [WITHHELD] : [])];
    for (const html of shown.slice(hints.children.length)) hints.insertAdjacentHTML("beforeend", html);
    const isSolutionNext = question.solution && count >= question.hints.length;
    say(hinter, isSolutionNext ? "Show the solution" : count ? "Next hint" : "Hint");
    hinter.ariaDisabled = count >= all.length; // it keeps the keyboard's focus
  }

  function nextHint() {
    if (hinter.ariaDisabled === "true") return;
    save({ hints: Number(store.read(name, "hints")) + 1 });
    show();
  }

  function startAgain() {
    if (!confirm("Replace your answer with the code that you were given?")) return;
    save({ code: question.starter, cell: question.cell, status: "" });
    verdict.replaceChildren();
    show();
  }

  function tell({ loading }) {
    const [loaded, total] = loading ?? [];
    bar.hidden = !loading;
    if (!loading) return say(standing, "Checking…");
    Object.assign(bar, { max: total, value: loaded });
    const amount = `${megabytes(loaded)} of ${megabytes(total)} MB`;
    say(standing, loaded < total ? `Loading Python: ${amount}` : "Starting Python…");
  }

  async function check() {
    if (stopper) return void (again = true);
    const code = codeOf(question);
    stopper = new AbortController();
    box.ariaBusy = true;
    stop.hidden = false;
    tell({});
    try {
      const { html, status } = await run(question, tell, stopper.signal);
      verdict.innerHTML = html; // the checker has escaped all that the student wrote
      if (status) save({ status, checked: code, cell: question.cell });
      if (status === "RIGHT") uncover(box, question);
    } catch (error) {
      const words = `${error.message} Your answer is kept.`;
      verdict.replaceChildren(element("p", { className: "answering-remark" }, words));
      again = false;
    }
    if (document.activeElement === stop) (checker.hidden ? hinter : checker).focus();
    stop.hidden = bar.hidden = true;
    stopper = box.ariaBusy = null;
    show();
    const isOutdated = again && codeOf(question) !== code;
    again = false;
    if (isOutdated) check();
  }
}
