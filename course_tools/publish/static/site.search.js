// The search page. website/search.py writes descent.index; Sphinx gives Stemmer and stopwords.
(() => {
  const WORD = /\d+(?:\.\d+)*|[\p{L}\p{M}]+/gu; // "7.22" is one word
  const BEFORE = 70; // characters of an excerpt before the first word found
  const LENGTH = 240;
  const PAGE = 20;
  const stemmer = new Stemmer();
  const common = new Set(stopwords);

  // One spelling for British and American, without case or accents.
  const spelt = word => word.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "")
    .replace(/(?<=...[iy])s(?=(e[drs]?|ers|ing|ations?)$)/, "z")
    .replace(/(?<=...)our/, "or")
    .replace(/(?<=...)tre(?=s?$)/, "ter")
    .replace(/(?<=...e)ll(?=ed$|ing$)/, "l");
  const wordsOf = text => text.match(WORD) ?? [];
  const isText = (piece, place) => place % 2 === 0; // the other pieces are TeX

  // How well a word of the course answers a word of the query, from 0 to 1.
  function matcher(wanted) {
    const stem = stemmer.stemWord(wanted);
    const known = new Map();
    const rate = word => {
      if (word === wanted) return 1;
      if (/\d/.test(wanted) || word[0] !== wanted[0]) return 0;
      return stemmer.stemWord(word) === stem || (wanted.length > 3 && word.startsWith(wanted)) ? 0.5 : 0;
    };
    return word => known.get(word) ?? known.set(word, rate(spelt(word))).get(word);
  }

  const query = new URLSearchParams(location.search).get("q") ?? "";
  const asked = wordsOf(query).map(spelt);
  const rare = asked.filter(word => !common.has(word));
  const matchers = (rare.length ? rare : asked).map(matcher);
  const isFound = word => matchers.some(match => match(word));
  const sum = numbers => numbers.reduce((total, number) => total + number, 0);

  // For a text: how well it has each word of the query, and one score, doubled for the whole phrase.
  function weigh(text) {
    const joined = text.match(/\b\w+-\w+/g) ?? []; // "minibatch" finds "mini-batch"
    const words = [...wordsOf(text), ...joined.map(pair => pair.replace("-", ""))];
    const each = matchers.map(match => words.reduce((best, word) => Math.max(best, match(word)), 0));
    const isPhrase = asked.length > 1 && each.every(Boolean)
      && words.map(spelt).join(" ").includes(asked.join(" "));
    const share = words.filter(isFound).length / (words.length || 1);
    return { each, share, score: (isPhrase ? 2 : 1) * sum(each) / each.length };
  }

  // An entry must have every word. A title counts most, and a lecture more than the manual.
  function rank(entry) {
    const title = weigh(entry.title);
    const passages = entry.passages.map(pieces => ({ pieces, ...weigh(pieces.filter(isText).join(" ")) }));
    if (!matchers.every((_, i) => [title, ...passages].some(text => text.each[i]))) return [];
    const best = passages.toSorted((a, b) => b.score - a.score)[0];
    const text = (best?.score ?? 0) + Math.log1p(sum(passages.map(passage => passage.score)));
    const weight = entry.address.startsWith("notebooks/") ? 2 : 1;
    const score = weight * (title.score * (3 + 4 * title.share) + text);
    return [{ ...entry, pieces: best?.pieces ?? [], score }];
  }

  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  const marked = text => text.split(new RegExp(`(${WORD.source})`, "u"))
    .map((part, place) => place % 2 && isFound(part) ? element("mark", {}, part) : part);

  // The words round the first that was found. A formula is kept whole, or left out.
  function excerpt(pieces) {
    const parts = pieces.flatMap((piece, place) => isText(piece, place)
      ? piece.split(/(?<=\s)(?=\S)/).map(text => ({ text, size: text.trim().length + 1 }))
      : [{ tex: piece, size: piece.length / 4 }]);
    let start = Math.max(0, parts.findIndex(part => wordsOf(part.text ?? "").some(isFound)));
    for (let size = 0; start > 0 && size < BEFORE;) size += parts[--start].size;
    let end = start;
    for (let size = 0; end < parts.length && size < LENGTH;) size += parts[end++].size;
    const shown = parts.slice(start, end).flatMap(({ text, tex }) =>
      tex ? element("span", { className: "math" }, `\\(${tex}\\)`) : marked(text));
    return [start ? "… " : "", ...shown, end < parts.length ? "…" : ""];
  }

  const results = matchers.length ? descent.index.flatMap(rank).sort((a, b) => b.score - a.score) : [];
  const [list, more, found] = ["results", "more", "found"].map(id => document.getElementById(id));

  function showMore() {
    const items = results.slice(list.children.length, list.children.length + PAGE).map(result =>
      element("li", {},
        element("div", { className: "within" }, result.within),
        element("a", { href: result.address }, ...marked(result.title)),
        element("div", { className: "excerpt" }, ...excerpt(result.pieces))));
    list.append(...items);
    more.hidden = list.children.length === results.length;
    return items;
  }

  for (const input of document.getElementsByName("q")) input.value = query;
  if (query.trim()) {
    const count = results.length === 1 ? "1 result" : `${results.length || "No"} results`;
    found.textContent = `${count} for “${query}”. The solutions are not searched.`;
  }
  showMore();
  more.addEventListener("click", async () => {
    const items = showMore();
    items[0].querySelector("a").focus();
    await MathJax.typesetPromise(items);
    descent.finish();
  });
})();
