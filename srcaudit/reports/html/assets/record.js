// One record: the judge's words, the output and the source side by side. payload.py writes the layout read here.

const MATCHES = {
  exact: "exact match",
  normalized: "matched apart from case and spacing",
  value: "matched by value",
  rounded: "matched after rounding",
};
const FINDINGS = ["refuted", "absent", "miscited"];
const MENTIONS_OF_A_CHARGE = 6;

const caption = (...text) => element("p", { class: "caption" }, ...text);
const side = (name, remark, ...content) =>
  element("section", { class: `side ${name.toLowerCase()}` },
    element("h4", {}, name, remark && element("span", {}, remark)), ...content);

function mentionsOf(record) {
  const slice = slicer(record.output);
  return record.mentions.map(([kind, start, end, mark, match, seen, evidence, rare], index) => ({
    index, kind, start, end, mark, match, seen, evidence, ...rare, text: rare?.call ?? slice(start, end),
  }));
}

/** `record.words` holds the judge's rationale, and then each claim's text and rationale; `within` indexes it. */
function chargesOf(record) {
  return record.charges.map(([status, reason, mentions, span, item, clause], index) => {
    const [within, start, end] = span ?? [];
    return { index, status, reason, mentions, clause, within, start, end, item: item ?? slicer(record.words[within])(start, end) };
  });
}

function snippet([place, text, start, end], label = "") {
  return element("figure", { class: "snippet" },
    element("figcaption", {}, label + place), marked(text, [{ start, end }], () => element("mark", {})));
}

const chargeRemark = (charge) => caption(`The charge is ${charge.status}${charge.reason && `: ${charge.reason}`}.`);

function mentionEvidence(mention, charges, judged) {
  const seen = { true: "the judge was shown it", false: "the judge was not shown it" }[mention.seen];
  const [best, ...others] = mention.evidence;
  const places = others.length + (mention.further ?? 0);
  const reasons = new Map(charges.filter((c) => c.status === "open").map((c) => [c.reason, c]));
  return element("div", { class: `item ${mention.mark}` },
    element("p", { class: "ruling" }, element("b", { dir: "auto" }, mention.text), ` ${MARKS[mention.mark][1]}.`),
    best && snippet(best),
    mention.closest && element("div", { class: "near" }, snippet(mention.closest, "Closest: ")),
    mention.formula && element("p", {}, element("code", {}, mention.formula)),
    mention.note && element("p", {}, mention.note),
    caption([mention.kind, MATCHES[mention.match], best && seen, mention.cites && `cites ${mention.cites.join(", ")}`,
      mention.mark === "absent" && !mention.closest && "no near miss",
      mention.mark === "absent" && judged && (charges.length ? "the judge objects to it" : "the judge did not charge it")].filter(Boolean).join(" · ")),
    Array.from(reasons.values(), chargeRemark),
    others.length && element("details", {},
      element("summary", {}, places === 1 ? "1 more place" : `${places} more places`), others.map((e) => snippet(e))));
}

function chargeEvidence(charge) {
  return element("div", { class: `item ${charge.status}` },
    element("p", { class: "ruling" }, element("b", { dir: "auto" }, charge.item)), chargeRemark(charge));
}

/** The evidence of the record's other findings, all in one place. */
function otherEvidence(mentions, chosen) {
  const texts = new Set(chosen.map((mention) => mention.text));
  const others = mentions.filter((m) => FINDINGS.includes(m.mark) && m.evidence.length && !texts.has(m.text) && texts.add(m.text));
  if (!others.length) return null;
  return element("details", { class: "item" },
    element("summary", {}, `Evidence for ${others.length === 1 ? "the other finding" : `${others.length} other findings`}`),
    others.map((mention) => element("div", { class: mention.mark }, snippet(mention.evidence[0]))));
}

function choosable(status, name, data, text) {
  const attributes = { class: `span ${status}`, role: "button", tabindex: -1, "aria-pressed": false, title: name };
  return element("span", { ...attributes, ...data }, text);
}
const mentionMark = (m, text) => choosable(m.mark, `${m.kind}: ${MARKS[m.mark][0]}`, { "data-mention": m.index }, text);
const chargeMark = (c, text) => choosable(c.status, `${c.status} charge`, { "data-charge": c.index }, text);

function judgeSide(record, charges) {
  if (!record.vote) return side("Judge", "", caption("This record has no judgement."));
  const words = (n) => record.words[n] && marked(record.words[n], charges.filter((c) => c.within === n), chargeMark);
  const claims = record.claims.map((flagged, n) => element("div", { class: "item claim" },
    element("b", {}, { true: "Flagged claim", false: "Passed claim" }[flagged] ?? "Claim"), words(2 * n + 1), words(2 * n + 2)));
  const passed = claims.filter((claim, n) => record.claims[n] === false && !claim.querySelector(".span"));
  const tally = ["refuted", "upheld", "open"]
    .map((status) => [charges.filter((charge) => charge.status === status).length, status])
    .filter(([n]) => n).map((pair) => pair.join(" "));
  const pane = element("div", { class: "pane" },
    record.error && element("p", {}, `The judge failed: ${record.error}`),
    words(0),
    claims.filter((claim) => !passed.includes(claim)),
    charges.filter((charge) => charge.within === undefined).map((charge) => element("div", { class: "item" },
      chargeMark(charge, charge.item), charge.clause !== charge.item && caption(charge.clause))),
    passed.length && element("details", { class: "item" }, element("summary", {}, `Passed claims: ${passed.length}`), passed));
  if (!pane.firstChild) pane.append(caption("The judge gave no reasons."));
  return side("Judge", record.vote, pane,
    caption([tally.length && `Charges: ${tally.join(", ")}.`, record.review && `Review: ${record.review}.`].filter(Boolean).join(" ")));
}

function outputSide(record, mentions) {
  const calls = mentions.filter((mention) => mention.call);
  return side("Output", record.origin, element("div", { class: "pane" },
    marked(record.output, mentions.filter((mention) => !mention.call), mentionMark),
    calls.map((mention) => element("div", { class: "item" }, "In a tool call: ", mentionMark(mention, mention.text)))));
}

function recordHeader(record, meaning) {
  const link = element("a", { href: `#${new URLSearchParams({ record: record.id })}`, title: "A link to this record" }, record.id);
  const chips = record.meta.slice(0, 8).map(([field, value]) =>
    element("button", { type: "button", "data-field": field, "data-value": value, title: `Filter by ${field}: ${value}` }, `${field}: ${value}`));
  return element("header", {},
    element("div", { class: "title" },
      element("span", { class: `verdict ${record.verdict}`, title: meaning }, record.verdict),
      element("h3", {}, link), element("div", { class: "meta" }, chips)),
    record.question && element("p", { class: "question", dir: "auto" }, record.question));
}

/** Scroll a pane, and not the page, until a span within it shows. */
function reveal(span) {
  const pane = span.closest(".pane");
  const [inner, outer] = [span.getBoundingClientRect(), pane.getBoundingClientRect()];
  if (inner.top < outer.top || inner.bottom > outer.bottom) pane.scrollTop += inner.top - outer.top - outer.height / 3;
}

/** The most telling mention: a finding, then one that is charged, identifiers first and names last. Failing those, a charge. */
function openingChoice(record, mentions, charges, narrowed) {
  const order = record.verdict === "confirmed" ? ["absent", ...FINDINGS] : FINDINGS;
  const charged = new Set(charges.flatMap((charge) => charge.mentions));
  const rank = (m) => 6 * [...order, m.mark].indexOf(m.mark) + 3 * !charged.has(m.index) + ({ identifier: 0, name: 2 }[m.kind] ?? 1);
  const [mention] = mentions.sort((a, b) => rank(a) - rank(b));
  const telling = mention && (narrowed || FINDINGS.includes(mention.mark) || charged.has(mention.index));
  return !telling && charges.length ? { charge: charges[0] } : mention && { mention };
}

/** A record's card. It opens on the most telling mention that `wanted(kind, mark)` admits. */
function recordCard(record, meaning, wanted) {
  const [mentions, charges] = [mentionsOf(record), chargesOf(record)];
  const evidence = element("div", { class: "pane evidence", "aria-live": "polite" });
  const card = element("article", { class: "record", tabindex: -1, "data-id": record.id },
    recordHeader(record, meaning),
    element("div", { class: "sides" }, judgeSide(record, charges), outputSide(record, mentions), side("Source", "", evidence)));
  const spans = Array.from(card.querySelectorAll(".span"));
  const chargesAgainst = (mention) => charges.filter((charge) => charge.mentions.includes(mention.index));

  function choose({ mention, charge }) {
    const chosen = mention ? [mention] : charge.mentions.map((index) => mentions[index]);
    const accusing = mention ? chargesAgainst(mention) : [charge];
    const pressed = new Set([...chosen.map((m) => `m${m.index}`), ...accusing.map((c) => `c${c.index}`)]);
    for (const span of spans) {
      const { mention, charge } = span.dataset;
      span.setAttribute("aria-pressed", pressed.has(mention ? `m${mention}` : `c${charge}`));
    }
    const shown = chosen.slice(0, MENTIONS_OF_A_CHARGE).map((m) => mentionEvidence(m, accusing, record.verdict !== "unjudged"));
    evidence.replaceChildren(...[shown.length ? shown : chargeEvidence(charge), otherEvidence(mentions, chosen)].flat().filter(Boolean));
    evidence.scrollTop = 0;
  }

  function activate(span) {
    choose({ mention: mentions[span.dataset.mention], charge: charges[span.dataset.charge] });
    const pane = span.closest(".pane");
    for (const other of spans) if (pane.contains(other)) other.tabIndex = other === span ? 0 : -1;
    for (const other of card.querySelectorAll(".pane")) {
      const pressed = other !== pane && other.querySelector('[aria-pressed="true"]');
      if (pressed) reveal(pressed);
    }
  }

  card.addEventListener("click", (event) => {
    const span = event.target.closest(".span");
    if (!span) return;
    activate(span);
    evidence.firstChild.scrollIntoView({ block: "nearest" });
  });
  card.addEventListener("keydown", (event) => {
    const span = event.target.closest(".span");
    const step = { ArrowRight: 1, ArrowLeft: -1, Enter: 0, " ": 0 }[event.key];
    if (step === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
    if (!span && (event.target !== card || !step)) return;
    const row = Array.from((span?.closest(".pane") ?? card.querySelector(".output")).querySelectorAll(".span"));
    const from = span ? row.indexOf(span) : row.findIndex((other) => other.getAttribute("aria-pressed") === "true");
    const next = row.at((from + step) % row.length);
    if (!next) return;
    event.preventDefault();
    next.focus();
    activate(next);
  });

  const opening = openingChoice(record, mentions.filter((m) => wanted(m.kind, m.mark)), charges, !wanted());
  if (opening) choose(opening);
  else evidence.append(caption("The output cites nothing that can be looked up."));
  for (const pane of card.querySelectorAll(".pane")) {
    const stop = pane.querySelector('[aria-pressed="true"]') ?? pane.querySelector(".span");
    if (stop) stop.tabIndex = 0;
  }
  return card;
}
