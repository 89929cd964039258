
// Reloads the preview when the project changes, and takes in the findings as the check of the whole project ends.

const findings = document.querySelector("#findings > div");
const summary = document.getElementById("standing");
const KEPT = "evicard.view";
const CONTROLS = "a[href], button, input, summary, details, [tabindex]:not([data-value])";
let shownFindings = null;

// The findings scroll out of view; their summary stays in the bar.
function summarise({ textContent, className } = findings.querySelector(".status")) {
  Object.assign(summary, { textContent, className });
}

// A control is known by its card, post or section, and by its number among the controls of its kind there.
const ownerOf = (element) => element.closest("article[data-traced], section, #inspector, body");
const ownerName = (owner) => `${owner.tagName} ${owner.id || (owner.dataset.traced ?? "")}`;
const controlsOf = (owner, tag) => [...owner.querySelectorAll(CONTROLS)].filter((one) => one.tagName === tag && ownerOf(one) === owner);

function keyOf(element) {
  if (element.matches("[data-value]")) return { value: describe(element)?.name };
  const owner = ownerOf(element);
  return { owner: ownerName(owner), tag: element.tagName, number: controlsOf(owner, element.tagName).indexOf(element) };
}

function elementAt({ value, owner, tag, number }) {
  if (value) return valueNamed(value);
  const found = [...document.querySelectorAll("article[data-traced], section, #inspector, body")].find((one) => ownerName(one) === owner);
  // What is not among its owner's controls is the owner itself.
  return number < 0 ? found : found && controlsOf(found, tag)[number];
}

function currentView() {
  const active = document.activeElement;
  return {
    lists: [...document.querySelectorAll("details")].map((list) => [keyOf(list), list.open]),
    focus: active && active !== document.body ? keyOf(active) : null,
    caret: active?.type === "search" ? [active.selectionStart, active.selectionEnd] : null,
  };
}

function restore({ lists, focus, caret }) {
  for (const [key, open] of lists) elementAt(key)?.toggleAttribute("open", open);
  const active = focus && elementAt(focus);
  active?.focus({ preventScroll: true });
  if (caret) active?.setSelectionRange?.(...caret);
}

// Findings come and go above the entries, so the position is kept relative to the first entry in view.
function position() {
  const entry = [...document.querySelectorAll("article[data-traced]")].find((one) => one.getBoundingClientRect().bottom > 0);
  const isPastFindings = entry && findings.getBoundingClientRect().bottom < 0;
  return { top: scrollY, owner: isPastFindings ? ownerName(entry) : null, offset: entry?.getBoundingClientRect().top };
}

function scrollBack({ top, owner, offset }) {
  const entry = owner && elementAt({ owner, number: -1 });
  scrollTo(0, entry ? scrollY + entry.getBoundingClientRect().top - offset : top);
  place();
}

function reload() {
  try {
    sessionStorage.setItem(KEPT, JSON.stringify({ view: currentView(), position: position() }));
    history.scrollRestoration = "manual";
  } catch {
    // Where storage is turned off, the view starts afresh.
  }
  location.reload();
}

function restoreAfterReload() {
  try {
    const kept = JSON.parse(sessionStorage.getItem(KEPT));
    sessionStorage.removeItem(KEPT);
    if (!kept) return;
    restore(kept.view);
    scrollBack(kept.position);
  } catch {
    // As in `reload`.
  }
}

function showFindings(html) {
  const view = currentView();
  findings.innerHTML = shownFindings = html;
  restore(view);
}

async function poll() {
  try {
    const state = await (await fetch("state.json")).json();
    if (state.version !== document.body.dataset.version) return reload();
    if (state.findings !== shownFindings) showFindings(state.findings);
    summarise();
  } catch {
    summarise({ textContent: summary.dataset.stopped, className: "status gap" });
  }
  setTimeout(poll, document.hidden ? 1000 : 250);
}

// Any sooner, and the browser would put its own position in place of the one that was kept.
addEventListener("pageshow", () => setTimeout(() => (history.scrollRestoration = "auto")));
summarise();
firstShown.then(restoreAfterReload).then(poll);
