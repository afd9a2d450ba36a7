// The lecture's notebook, with the student's answers in their cells.

import { element } from "./elements.js";
import * as store from "./store.js";

const LEFT_OVER = "## Other answers of yours\n\nThis edition has no cell for these.";
const EMPTY = { outputs: [], execution_count: null };

export async function downloadNotebook(address, { folder, questions }) {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${response.url} gave ${response.status}`);
  const notebook = await response.json();
  const leftOver = [];

  function fill(id, cell_type, source) {
    if (!source) return;
    const filled = { cell_type, source, ...(cell_type === "code" && EMPTY) };
    const cell = notebook.cells.find(cell => id && cell.id === id);
    if (cell) Object.assign(cell, filled);
    else leftOver.push(filled);
  }

  for (const name of store.answeredIn(folder)) {
    const question = questions.find(question => question.name === name);
    const essay = store.read(name, "essay");
    fill(question?.essay, "markdown", essay && `**Your answer.** ${essay}`);
    fill(question?.cell, "code", store.read(name, "code"));
  }
  if (leftOver.length) leftOver.unshift({ cell_type: "markdown", source: LEFT_OVER });
  notebook.cells.push(...leftOver.map((cell, n) => ({ id: `kept-${n}`, metadata: {}, ...cell })));

  const file = new Blob([JSON.stringify(notebook, null, 1)], { type: "application/x-ipynb+json" });
  const download = decodeURIComponent(address.pathname.split("/").at(-1));
  element("a", { href: URL.createObjectURL(file), download }).click();
}
