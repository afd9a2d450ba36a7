// A centred formula leaves room for its number on both sides, which a phone cannot spare.
if (innerWidth < 600) MathJax.chtml.displayAlign = "left";

(() => {
  const all = selector => document.querySelectorAll(`article :is(${selector})`);

  // Say on which sides a box has more to show. site.css draws the signs.
  function markSides(box) {
    box.classList.toggle("more-left", box.scrollLeft > 2);
    box.classList.toggle("more-right", box.scrollLeft + box.clientWidth < box.scrollWidth - 2);
  }

  function fit() {
    descent.shrinkMaths(0.75);
    // A formula that is longer than its line gets a line of its own.
    const inline = [...all(":is(p, li) span.math")];
    const long = inline.map(e => e.firstElementChild?.offsetWidth > e.closest("p, li").clientWidth);
    inline.forEach((formula, index) => formula.classList.toggle("long", long[index]));

    const boxes = [...all("pre, div:not(.cm-scroller), .math.long")] // an editor looks after itself
      .filter(box => getComputedStyle(box).overflowX === "auto");
    const widths = boxes.map(box => box.scrollWidth - box.clientWidth);
    boxes.forEach((box, index) => {
      if (widths[index] > 0) box.tabIndex = 0; // so that the arrow keys can scroll it
      box.classList.toggle("scrolls", widths[index] > 2);
    });
    all(".scrolls").forEach(markSides);
  }

  function enlarge(picture) {
    const dialog = document.createElement("dialog");
    dialog.className = "enlarged";
    dialog.ariaLabel = "The figure, enlarged";
    dialog.innerHTML = `<button>Close</button><div tabindex="0"><img></div>`;
    Object.assign(dialog.querySelector("img"), { src: picture.currentSrc, alt: picture.alt });
    dialog.style.setProperty("--shape", picture.width / picture.height);
    dialog.addEventListener("click", () => dialog.close());
    dialog.addEventListener("close", () => dialog.remove());
    document.querySelector("article").append(dialog);
    dialog.showModal();
    fit();
  }

  for (const picture of all(".cell_output img, p > img:only-child")) {
    const button = document.createElement("button");
    Object.assign(button, { className: "enlarge", textContent: "Enlarge" });
    picture.after(button);
    for (const target of [picture, button]) target.addEventListener("click", () => enlarge(picture));
  }

  // Typeset maths moves the place that the address names, which may also be in a closed fold.
  function showTarget() {
    const target = document.querySelector(":target");
    for (let box = target; box; box = box.parentElement) if (box.matches("details")) box.open = true;
    target?.scrollIntoView();
  }

  let isNewVisit = performance.getEntriesByType("navigation")[0]?.type === "navigate";
  for (const move of ["wheel", "pointerdown", "keydown"]) {
    addEventListener(move, () => (isNewVisit = false), { once: true });
  }

  descent.finish = () => {
    fit();
    if (isNewVisit) showTarget();
  };
  addEventListener("resize", fit);
  addEventListener("toggle", fit, true);
  addEventListener("scroll", ({ target }) => target.matches?.(".scrolls") && markSides(target), true);
})();
