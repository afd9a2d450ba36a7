export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const button = (text, onclick, className = "") =>
  element("button", { type: "button", onclick, className }, text);

// Change a text only if it is new, or a screen reader would read it out again.
export function say(node, text) {
  if (node.textContent !== text) node.textContent = text;
}
