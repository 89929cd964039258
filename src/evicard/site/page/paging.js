
// Pages and filters a section. Only the entries in view are in the document.

const pending = new Map();
const loaded = new Map();

// Each script of further entries calls this when it has loaded.
window.evicardArrived = (name, content) => pending.get(name)?.(content);

// The page's words come with it, in its language, as labels with {fields}.
const filled = (label, fields) => label.replace(/\{(\w+)\}/g, (_, name) => fields[name].toLocaleString("en"));
const folded = (text) => text.normalize("NFC").toLowerCase();
const hasVerdict = (verdict, wanted) => !wanted || verdict === wanted || (wanted === "fail" && verdict === "unbuilt");

function load(name, version) {
  if (!loaded.has(name)) {
    const script = Object.assign(document.createElement("script"), { src: `${name}?v=${version}` });
    const content = new Promise((resolve, reject) => {
      pending.set(name, resolve);
      script.onerror = () => {
        loaded.delete(name);
        reject(new Error(name));
      };
    });
    loaded.set(name, content);
    document.head.append(script);
  }
  return loaded.get(name);
}

function addPaging(section) {
  const { files, version } = section.dataset;
  const [count, size] = [Number(section.dataset.count), Number(section.dataset.size)];
  const [entries, filter, status] = [".entries", "input", "[role=status]"].map((one) => section.querySelector(one));
  const [steps, verdictButtons] = ["[data-step]", "[data-verdict]"].map((one) => [...section.querySelectorAll(one)]);
  const [pageKey, filterKey, verdictKey] = ["page", "filter", "verdict"].map((one) => `${section.id}.${one}`);
  // These words ask for a verdict, in whatever word a card shows it, and never for a part of a title.
  const verdictWords = new Map(verdictButtons.length ? ["pass", "fail", "gap"].map((kind) => [kind, kind]) : []);
  if (verdictButtons.length) for (const kind of ["pass", "fail"]) verdictWords.set(folded(filter.dataset[kind]), kind);
  let page = 0;
  let shownEntries = String([...Array(Math.min(count, size)).keys()]);
  let latestRequest = 0;
  let isTyping = false;
  // The first page came with the document, and has no script.
  loaded.set(`${files}-0.js`, [...entries.children].map((entry) => entry.outerHTML));
  if (section.dataset.listings) loaded.set(`${files}-words.js`, JSON.parse(section.dataset.listings));
  const listings = () => load(`${files}-words.js`, version);
  const entry = async (index) => (await load(`${files}-${Math.floor(index / size)}.js`, version))[index % size];

  async function matching(text, verdict) {
    const all = [...Array(count).keys()];
    const words = folded(text).split(/\s+/).filter(Boolean);
    if (!words.length && !verdict) return all;
    const listed = await listings();
    const matches = ([itsText, itsVerdict]) =>
      hasVerdict(itsVerdict, verdict) &&
      words.every((word) => (verdictWords.has(word) ? hasVerdict(itsVerdict, verdictWords.get(word)) : folded(itsText).includes(word)));
    return all.filter((index) => matches(listed[index]));
  }

  async function showCounts() {
    const listed = await listings();
    const counted = (wanted) => listed.filter(([, verdict]) => hasVerdict(verdict, wanted)).length;
    for (const button of verdictButtons) {
      const { verdict, withUnbuilt } = button.dataset;
      button.lastElementChild.textContent = counted(verdict).toLocaleString("en");
      button.hidden = !counted(verdict) && !["pass", "fail", remembered.get(verdictKey)].includes(verdict);
      if (withUnbuilt && counted("unbuilt")) button.firstElementChild.textContent = withUnbuilt;
    }
  }

  async function show() {
    const request = ++latestRequest;
    const text = remembered.get(filterKey) ?? "";
    const verdict = verdictButtons.find((button) => button.dataset.verdict === remembered.get(verdictKey))?.dataset.verdict ?? "";
    if (filter.value !== text) filter.value = text;
    for (const button of verdictButtons) button.setAttribute("aria-pressed", button.dataset.verdict === verdict);
    const found = await matching(text, verdict);
    const last = Math.max(0, Math.ceil(found.length / size) - 1);
    const wanted = Math.max(0, Math.min(parseInt(remembered.get(pageKey), 10) - 1 || 0, last));
    const indexes = found.slice(wanted * size, (wanted + 1) * size);
    const shown = await Promise.all(indexes.map(entry));
    // A later request may have overtaken this one while its scripts loaded.
    if (request !== latestRequest) return;
    page = wanted;
    if (String(indexes) !== shownEntries) entries.innerHTML = shown.join("");
    shownEntries = String(indexes);
    const range = { first: page * size + 1, last: page * size + shown.length, total: found.length };
    status.textContent = found.length ? filled(status.dataset.range, range) : status.dataset.none;
    for (const step of steps) step.setAttribute("aria-disabled", page === (step.dataset.step < 0 ? 0 : last));
  }

  const sayFailure = (error) => (status.textContent = filled(status.dataset.failed, { file: error.message }));
  views.push(() => show().catch(sayFailure));

  function go(changes, asStep) {
    if (asStep) keepPosition();
    remember({ [pageKey]: "", value: "", ...changes }, { asStep });
    return showAddress();
  }

  for (const step of steps) {
    step.addEventListener("click", async () => {
      if (step.getAttribute("aria-disabled") === "true") return;
      const next = page + Number(step.dataset.step);
      await go({ [pageKey]: next && next + 1 }, true);
      if (step.closest(".below")) section.scrollIntoView();
    });
  }
  for (const button of verdictButtons) {
    button.disabled = false;
    button.addEventListener("click", () => go({ [verdictKey]: button.dataset.verdict }, true));
  }
  // All that is typed in one go is one step of the history.
  filter.addEventListener("input", () => {
    go({ [filterKey]: filter.value }, !isTyping);
    isTyping = true;
  });
  filter.addEventListener("blur", () => (isTyping = false));
  addEventListener("popstate", () => (isTyping = false));
  for (const tools of section.querySelectorAll(".tools")) tools.hidden = false;
  // A preview builds every card to count it, so the pictures in view go first. An export has its counts already.
  if (verdictButtons.length && document.body.dataset.version) addEventListener("load", () => showCounts().catch(sayFailure));
}

document.querySelectorAll("section[data-files]").forEach(addPaging);
