// The search: which records hold its words, and where they stand in a card.

/** Folding a text gives the same as folding its characters one by one, so that a hit can be traced back. */
const fold = (text) => text.normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f]/g, "").replaceAll("ς", "σ");
const searchWords = (query) => fold(query ?? "").split(/\s+/).filter(Boolean);

const haystack = (r) => (r.haystack ??= fold([r.id, r.question, r.output, r.words, r.error, r.meta,
  r.mentions.map(([, , , , , , evidence, rare]) => [evidence[0]?.[0], rare?.call])].flat(2).join("\n")));

/** Where the words stand in a text, as ranges of UTF-16 units that are in order and do not overlap. */
function hitsIn(text, words) {
  const folded = fold(text);
  const found = words.flatMap((word) => {
    const starts = [];
    for (let at = folded.indexOf(word); at >= 0; at = folded.indexOf(word, at + word.length)) starts.push(at);
    return starts.map((at) => [at, at + word.length]);
  });
  if (!found.length) return [];
  const origins = [];
  let at = 0;
  for (const character of text) {
    for (let left = character < "\x80" ? 1 : fold(character).length; left; left--) origins.push(at);
    at += character.length;
  }
  const merged = [];
  for (const [first, last] of found.sort((a, b) => a[0] - b[0])) {
    const [start, end] = [origins[first], origins[origins.lastIndexOf(origins[last - 1], last + 20) + 1] ?? text.length];
    if (merged.length && start <= merged.at(-1)[1]) merged.at(-1)[1] = Math.max(end, merged.at(-1)[1]);
    else merged.push([start, end]);
  }
  return merged;
}

/** Mark the words in users' text under `root`. A hit that runs across a mention's edge is marked in pieces. */
function highlight(root, words) {
  if (!words.length) return;
  for (const block of root.querySelectorAll(".text, .searched")) {
    const hits = hitsIn(block.textContent, words);
    const [walker, nodes] = [document.createTreeWalker(block, NodeFilter.SHOW_TEXT), []];
    while (hits.length && walker.nextNode()) nodes.push(walker.currentNode);
    let end = block.textContent.length;
    for (const node of nodes.reverse()) {
      const start = end - node.length;
      for (const [from, to] of hits.filter(([from, to]) => from < end && to > start).reverse()) {
        const range = new Range();
        range.setStart(node, Math.max(from - start, 0));
        range.setEnd(node, Math.min(to - start, node.length));
        range.surroundContents(element("mark", { class: "hit" }));
      }
      end = start;
    }
  }
}
