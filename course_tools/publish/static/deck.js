// Lay out every slide while all can be measured, and then hand them to reveal.js.
descent.finish = async () => {
  const [WIDTH, HEIGHT] = [1168, 664]; // a slide's content, as in rise.css
  const contents = [...document.querySelectorAll(".content")];
  // A slide must fit both before and after its answer takes the place of a blank.
  const measure = content => {
    const answers = content.querySelectorAll(".fragment:has(.descent-answer)");
    const sizes = [true, false].map(shown => {
      for (const answer of answers) answer.classList.toggle("visible", shown);
      return [content.scrollWidth, content.scrollHeight];
    });
    return [0, 1].map(side => Math.max(...sizes.map(size => size[side])));
  };
  const excess = (content, spare = 0) => {
    const [width, height] = measure(content);
    return Math.max(width / WIDTH, height / (HEIGHT - spare));
  };

  const plain = contents.filter(content => !content.querySelector("img"));
  for (const content of plain) content.classList.add("descent-roomy");
  const crowded = plain.filter(content => excess(content, 24) > 1);
  for (const content of crowded) content.classList.remove("descent-roomy");

  // Fonts differ between computers. Small text is better than lost text.
  contents.map(content => excess(content)).forEach((ratio, index) => {
    if (ratio > 1) contents[index].style.scale = 1 / ratio;
  });

  if (document.body.classList.contains("printed")) {
    // A long note gets a longer page, and not smaller type.
    for (const notes of document.querySelectorAll(".notes")) {
      const height = notes.offsetTop + notes.offsetHeight;
      const sheet = notes.closest(".slides > section");
      sheet.style.cssText = `page: tall${height}; --page: ${height}px`;
      document.getElementById("pages").append(`@page tall${height} { size: 1280px ${height}px }`);
    }
    return;
  }
  for (const button of document.querySelectorAll("nav button")) {
    button.addEventListener("click", () => Reveal[button.dataset.go]());
  }
  document.querySelectorAll(".frames-controls").forEach(shareKeys);
  document.body.classList.remove("measuring");
  await Reveal.initialize({
    width: 1280,
    height: 720,
    margin: 0,
    maxScale: 4,
    center: false,
    controls: false,
    hash: true,
    transition: "none",
    navigationMode: "linear",
    scrollActivationWidth: null, // the scroll view would undo the slide style
    plugins: window.RevealNotes ? [RevealNotes] : [],
  });
};

// A figure's control keeps the arrow keys only if the reader came to it by Tab. After a click or a
// touch, and for a clicker's keys at any time, it lets go, and the key reaches the deck.
function shareKeys(panel) {
  let pointed = false;
  panel.dataset.preventSwipe = "";
  panel.addEventListener("pointerdown", () => (pointed = true));
  addEventListener("keydown", ({ key }) => (pointed &&= key !== "Tab"), true);
  panel.addEventListener("keydown", event => {
    const { key, target } = event;
    if (/^(Tab|Shift)$/.test(key) || event.ctrlKey || event.metaKey) return;
    const wanted = target.matches("button") ? /^(Enter| )$/ : /^(Arrow.*|Home|End|Enter)$/;
    if (!pointed && wanted.test(key)) return event.stopPropagation();
    target.blur();
    if (/^(Arrow.*|Page.*|Home|End| )$/.test(key)) event.preventDefault();
  });
}
