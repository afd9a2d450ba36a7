// Buttons in place of an editor. Each form writes its value into the cell's one assignment, so
// that every answer is kept, marked and downloaded as code.

import { button, element } from "./elements.js";

const ASSIGNMENT = /^(\w+ = )(.*)$/m;
const valueIn = code => ASSIGNMENT.exec(code)?.[2] ?? "";
const filled = ({ starter }, value) => starter.replace(ASSIGNMENT, (_, start) => start + value);
const upTo = count => Array.from({ length: count }, (_, index) => index + 1);
const group = (legend, controls) =>
  element("fieldset", {}, element("legend", {}, legend), ...controls);

function choice(question, { edit, check }) {
  const choose = letter => () => (edit(filled(question, `"${letter}"`)), check());
  const buttons = question.options.map(letter => button(`(${letter})`, choose(letter)));
  return {
    node: group("Choose your answer", buttons),
    checksItself: true,
    show(code) {
      question.options.forEach((letter, index) => {
        buttons[index].ariaPressed = valueIn(code) === `"${letter}"`;
      });
    },
  };
}

function clinic(question, { edit }) {
  const options = () => question.options.map(letter => new Option(`(${letter})`, letter));
  const onchange = () => {
    const pairs = menus.map((menu, index) => `${index + 1}: "${menu.value}"`);
    edit(filled(question, `{${pairs.join(", ")}}`));
  };
  const menus = upTo(question.count).map(() =>
    element("select", { onchange }, new Option("?"), ...options()),
  );
  const labels = menus.map((menu, index) => element("label", {}, `Run ${index + 1}`, menu));
  return {
    node: group("Give each run its letter", labels),
    show(code) {
      menus.forEach((menu, index) => {
        menu.value = new RegExp(`\\b${index + 1}: "(\\w+)"`).exec(valueIn(code))?.[1] ?? "?";
      });
    },
  };
}

function points(question, { edit }) {
  const onchange = () => {
    const made = upTo(question.count).filter(number => boxes[number - 1].checked);
    edit(filled(question, `[${made.join(", ")}]`));
  };
  const boxes = upTo(question.count).map(() => element("input", { type: "checkbox", onchange }));
  const labels = boxes.map((box, index) => element("label", {}, box, `Point ${index + 1}`));
  return {
    node: group("Which of the model answer's points does your own argument make?", labels),
    show(code) {
      const made = valueIn(code).match(/\d+/g) ?? [];
      boxes.forEach((box, index) => (box.checked = made.includes(String(index + 1))));
    },
  };
}

export const FORMS = { choice, clinic, points };
