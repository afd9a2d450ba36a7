// A cell's code in CodeMirror. Tab is not bound, so that it always moves on to the next control.

import { button, element } from "./elements.js";

export function editor(cm, question, { code, label, edit, check }) {
  const isPython = question.form !== "derivation"; // whose verdict numbers the lines its own way
  let showing = false;
  const submit = () => (check(), true);
  const view = new cm.EditorView({
    doc: code,
    extensions: [
      cm.keymap.of(["Shift-Enter", "Mod-Enter"].map(key => ({ key, run: submit }))),
      cm.keymap.of([...cm.defaultKeymap, ...cm.historyKeymap]),
      cm.history(),
      cm.pythonLanguage,
      cm.indentUnit.of("    "),
      cm.indentOnInput(),
      cm.bracketMatching(),
      cm.syntaxHighlighting(cm.classHighlighter),
      isPython ? cm.lineNumbers() : cm.EditorView.lineWrapping,
      cm.EditorView.contentAttributes.of({ "aria-label": label, tabindex: 0 }),
      cm.EditorView.updateListener.of(update => {
        if (update.docChanged && !showing) edit(update.state.doc.toString());
      }),
    ],
  });

  function indenter(sign, name, command) {
    const made = button(sign, () => (command(view), view.focus()), "answering-quiet");
    made.onmousedown = event => event.preventDefault(); // or a phone would close its keyboard
    return Object.assign(made, { ariaLabel: name, title: name });
  }

  return {
    node: element("div", { className: "answering-editor" }, view.dom),
    tools: isPython && code.includes("    ")
      ? [indenter("⇤", "Indent less", cm.indentLess), indenter("⇥", "Indent more", cm.indentMore)]
      : [],
    show(code) {
      if (code === view.state.doc.toString()) return;
      showing = true;
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: code } });
      showing = false;
    },
  };
}
