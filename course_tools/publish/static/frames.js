// Puts controls under a live figure's picture, which then shows the frame recorded for them.
// Each figure's figure.js calls this while the page is being read, so that nothing moves later.
function showFrames(script, { controls, fixed, alts, poster }) {
  const box = script.parentElement;
  const picture = [...document.images].findLast(
    image =>
      image.alt.trim().replace(/\s+/g, " ") === box.dataset.alt &&
      image.compareDocumentPosition(box) & Node.DOCUMENT_POSITION_FOLLOWING,
  );
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const panel = make("div", { className: "frames-controls", role: "group", ariaLabel: "Figure" });
  const problem = make("div", { className: "frames-problem", role: "status" });
  const name = () => inputs.map(input => input.value).join("-");
  let [asked, shown, film] = [0, 0, null];

  // The old frame stays until a newer one has arrived, and a late one is dropped.
  async function show() {
    const [turn, wanted] = [++asked, name()];
    const frame = make("img", { src: new URL(`${wanted}.webp`, script.src) });
    const arrived = await frame.decode().then(() => true, () => false);
    if (turn < shown) return;
    shown = turn;
    problem.textContent = arrived ? "" : "This frame could not be loaded.";
    if (arrived) Object.assign(picture, { src: frame.src, alt: alts[wanted] ?? box.dataset.alt });
    else film?.stop();
  }

  function playButton(slider, times) {
    const button = make("button", { type: "button", textContent: "Play" });
    const stop = () => ([film, button.textContent] = [null, "Play"]);
    button.addEventListener("click", async () => {
      if (film) return stop();
      const mine = (film = { stop });
      button.textContent = "Pause";
      let next = slider.value === slider.max ? 0 : slider.valueAsNumber + 1;
      for (; film === mine && next < times.length && box.checkVisibility(); next++) {
        slider.value = next;
        slider.dispatchEvent(new Event("moved"));
        const lasts = (times[next + 1] ?? 0) - times[next];
        await Promise.all([show(), new Promise(resolve => setTimeout(resolve, lasts))]);
      }
      if (film === mine) stop();
    });
    slider.addEventListener("input", stop);
    return button;
  }

  function addControl({ label, texts, opening, menu, times }) {
    const input = menu ? make("select") : make("input", { type: "range", max: texts.length - 1 });
    const row = make("div", { className: menu ? "frames-menu" : "frames-slider" });
    const labelled = make("label");
    if (menu) input.append(...texts.map((text, position) => new Option(text, position)));
    input.value = opening;
    input.autocomplete = "off"; // or a reload would restore the value without its frame
    input.addEventListener("input", show);
    labelled.append(make("span", { textContent: label }), input);
    row.append(labelled);
    if (!menu) {
      const value = make("span", { className: "frames-value", ariaHidden: "true" });
      const read = () => (value.textContent = input.ariaValueText = texts[input.value]);
      value.style.width = `${Math.max(...texts.map(text => text.length)) + 0.5}ch`;
      for (const event of ["input", "moved"]) input.addEventListener(event, read);
      read();
      row.append(value);
      if (times) row.prepend(playButton(input, times));
    }
    panel.append(row);
    return input;
  }

  const inputs = controls.map(addControl);
  if (poster) picture.src = poster;
  box.prepend(panel, problem);
  const held = fixed.length && fixed.length <= 4 ? `, with ${fixed.join(", ")}` : "";
  const caption = box.querySelector(".frames-caption span");
  caption.textContent = `Recorded frames${held}. Other settings are`;
}
