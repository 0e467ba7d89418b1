// Filters, search, paging and keys. The filters live in the address's fragment, so every view has a link.
{
  const PAGE = 20;
  const MENUS = 3;
  const MENU_VALUES = 200;
  const { records, meanings, kinds } = JSON.parse(document.getElementById("data").textContent);
  const [section, filters, count, clear, legend, list, more] =
    ["findings", "filters", "count", "clear", "legend", "records", "more"].map((id) => document.getElementById(id));
  const number = (n) => n.toLocaleString("en");
  let state = new URLSearchParams();
  let matches = [];

  const verdicts = new Map();
  const [usedKinds, usedMarks, fields] = [new Set(), new Set(), new Map()];
  for (const record of records) {
    verdicts.set(record.verdict, (verdicts.get(record.verdict) ?? 0) + 1);
    for (const [kind, , , mark] of record.mentions) {
      usedKinds.add(kind);
      usedMarks.add(mark);
    }
    for (const [field, value] of record.meta) fields.set(field, (fields.get(field) ?? new Set()).add(value));
  }
  const marks = Object.keys(MARKS).filter((mark) => usedMarks.has(mark));

  function menu(name, label, choices) {
    return element("select", { name, "aria-label": label }, element("option", { value: "" }, `Any ${label}`),
      choices.map(([value, text]) => element("option", { value }, text ?? value)));
  }

  function metaMenu(field) {
    const values = Array.from(fields.get(field) ?? []).slice(0, MENU_VALUES);
    values.sort(new Intl.Collator("en", { numeric: true }).compare);
    return menu(`meta.${field}`, field, values.map((value) => [value]));
  }

  const search = element("input", { type: "search", name: "q", placeholder: "Search records  ( / )", "aria-label": "Search" });
  const varied = Array.from(fields.keys())
    .filter((field) => fields.get(field).size > 1 || records.some((r) => !r.meta.some(([name]) => name === field)))
    .sort((a, b) => fields.get(a).size - fields.get(b).size);
  const listed = varied.filter((field) => fields.get(field).size <= MENU_VALUES).slice(0, MENUS);
  const further = element("select", { "aria-label": "Filter by another field" }, element("option", { value: "" }, "Other field…"),
    varied.filter((field) => !listed.includes(field)).map((field) => element("option", { value: field }, field)));
  further.hidden = further.length < 2;
  filters.append(
    search,
    menu("verdict", "verdict", Array.from(verdicts, ([verdict, n]) => [verdict, `${verdict} (${number(n)})`])),
    menu("status", "status", marks.map((mark) => [mark, MARKS[mark][0]])),
    menu("kind", "kind", kinds.filter((kind) => usedKinds.has(kind)).map((kind) => [kind])),
    ...listed.map(metaMenu),
    further);
  legend.append(...marks.map((mark) =>
    element("li", {}, element("span", { class: `span ${mark}`, title: `It ${MARKS[mark][1]}.` }, MARKS[mark][0]))));
  if (records.some((record) => record.charges.some(([status]) => status === "open"))) {
    legend.append(element("li", {}, element("span", { class: "span open", title: "A look-up cannot settle it." }, "open charge")));
  }

  const controls = () => Array.from(filters.querySelectorAll("[name]"));
  const menuFor = (name) => controls().find((control) => control.name === name) ??
    filters.insertBefore(metaMenu(name.slice("meta.".length)), further);
  const metaFilters = () => Array.from(state).filter(([name]) => name.startsWith("meta."));

  const fold = (text) => text.normalize("NFKC").toLowerCase();
  const haystack = (r) => (r.haystack ??= fold([r.id, r.question, r.output, r.words, r.error, r.meta,
    r.mentions.map(([, , , , , , evidence, rare]) => [evidence[0]?.[0], rare?.call])].join("\n")));

  /** Kind and status must hold of one and the same mention. Without arguments: whether neither is set. */
  function wanted(kind, mark) {
    return (!state.has("kind") || state.get("kind") === kind) && (!state.has("status") || state.get("status") === mark);
  }

  function filtered() {
    const [id, verdict, anyMention] = [state.get("record"), state.get("verdict"), wanted()];
    const words = fold(state.get("q") ?? "").split(/\s+/).filter(Boolean);
    const meta = metaFilters();
    return records.filter((r) =>
      (id === null || r.id === id) && (!verdict || r.verdict === verdict) &&
      (anyMention || r.mentions.some(([kind, , , mark]) => wanted(kind, mark))) &&
      meta.every(([name, value]) => r.meta.some(([field, held]) => `meta.${field}` === name && held === value)) &&
      words.every((word) => haystack(r).includes(word)));
  }

  function showMore() {
    const from = list.childElementCount;
    const cards = matches.slice(from, from + PAGE).map((record) => recordCard(record, meanings[record.verdict], wanted));
    list.append(...cards);
    for (const card of cards) for (const span of card.querySelectorAll('.span[tabindex="0"]')) reveal(span);
    const left = matches.length - list.childElementCount;
    more.hidden = !left;
    more.textContent = `Show more (${number(left)} left)`;
    return cards[0];
  }

  function draw() {
    for (const [name] of metaFilters()) menuFor(name);
    for (const control of controls()) {
      const value = state.get(control.name) ?? "";
      if (control.value !== value) control.value = value;
      if (control.value !== value) control.append(new Option(value, value, false, true));
      control.classList.toggle("set", Boolean(value));
    }
    matches = filtered();
    list.replaceChildren();
    showMore();
    const total = `${number(records.length)} ${records.length === 1 ? "record" : "records"}`;
    clear.hidden = !String(state);
    clear.textContent = state.has("record") ? "Show all" : "Clear filters";
    if (clear.hidden) count.textContent = total;
    else if (state.has("record") && !matches.length) count.textContent = `This page holds no record ${state.get("record")}`;
    else count.textContent = `${number(matches.length)} of ${total}`;
  }

  function remember() {
    try {
      history.replaceState(null, "", String(state) ? `#${state}` : location.href.split("#")[0]);
    } catch {
      // A sandboxed frame, as some CI servers use, has no address to keep the filters in.
    }
    draw();
  }

  function setFilter(name, value) {
    state.delete("record");
    if (value) state.set(name, value);
    else state.delete(name);
    remember();
  }

  function reset() {
    state = new URLSearchParams();
    remember();
  }

  function follow() {
    state = new URLSearchParams(Array.from(new URLSearchParams(location.hash.slice(1))).filter(([, value]) => value));
    draw();
    if (!String(state)) return;
    section.scrollIntoView();
    if (state.has("record")) list.firstChild?.focus({ preventScroll: true });
  }

  function move(step) {
    const current = document.activeElement.closest(".record");
    const inView = () => Array.from(list.children).find((card) => card.getBoundingClientRect().bottom > 40);
    const next = !current ? inView() : step > 0 ? (current.nextSibling ?? showMore()) : current.previousSibling;
    next?.focus({ preventScroll: true });
    next?.scrollIntoView();
  }

  filters.addEventListener("input", ({ target }) => {
    if (target !== further) return setFilter(target.name, target.value);
    if (further.value) menuFor(`meta.${further.value}`).focus();
    further.value = "";
  });
  list.addEventListener("click", ({ target }) => {
    if (!target.matches("[data-field]")) return;
    setFilter(`meta.${target.dataset.field}`, target.dataset.value);
    section.scrollIntoView();
    clear.focus({ preventScroll: true });
  });
  clear.addEventListener("click", () => {
    reset();
    list.firstChild?.focus({ preventScroll: true });
  });
  more.addEventListener("click", () => showMore()?.focus({ preventScroll: true }));
  addEventListener("hashchange", follow);
  addEventListener("keydown", (event) => {
    const typing = event.target.matches("input, select");
    const keys = typing ? { Escape: reset } : { "/": () => search.focus(), j: () => move(1), k: () => move(-1), Escape: reset };
    if (event.target === search) keys.Enter = () => list.firstChild?.focus();
    if (!Object.hasOwn(keys, event.key) || event.altKey || event.ctrlKey || event.metaKey || event.isComposing) return;
    event.preventDefault();
    keys[event.key]();
  });
  follow();
}
