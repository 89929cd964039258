
// Selecting a value shows its trace beside it.

const inspector = document.getElementById("inspector");
const [closeButton, panel, keysHint] = inspector.children;
let selected = null;

const holderOf = (value) => value.closest("[data-traced]");
const ownParts = (holder, selector) => [...holder.querySelectorAll(selector)].filter((one) => holderOf(one) === holder);
const isShown = (element) => !element.closest(".for-screen") || element.closest(".for-screen").offsetParent !== null;

// A value's index moves when its definition is edited, so it is known by what its trace calls it. Only the drawing in
// view counts, which gives a value the same name on a phone and on a desktop.
function namedValues(holder) {
  const traces = ownParts(holder, ".traces")[0].children;
  const place = holder.tagName === "FIGURE" ? holder.closest("article").dataset.traced : "";
  const seen = new Map();
  return ownParts(holder, "[data-value]").filter(isShown).map((value) => {
    const trace = traces[value.dataset.value];
    const name = [place, holder.dataset.traced, trace.firstElementChild.textContent, trace.querySelector("code").textContent];
    const key = JSON.stringify(name);
    seen.set(key, (seen.get(key) ?? 0) + 1);
    return { value, trace, name: JSON.stringify([...name, seen.get(key)]) };
  });
}

const describe = (value) => namedValues(holderOf(value)).find((one) => one.value === value);

function valueNamed(name) {
  const holders = [...document.querySelectorAll("[data-traced]")].filter((one) => name.includes(JSON.stringify(one.dataset.traced)));
  return holders.flatMap(namedValues).find((one) => one.name === name)?.value ?? null;
}

function showTrace(value) {
  selected?.removeAttribute("aria-expanded");
  selected = value;
  value?.setAttribute("aria-expanded", "true");
  const trace = value && describe(value).trace;
  panel.replaceChildren(...(trace ? trace.cloneNode(true).children : []));
  if (trace) panel.lang = trace.parentElement.lang;
  inspector.classList.toggle("open", Boolean(value));
  inspector.scrollTop = 0;
  closeButton.hidden = !value;
  keysHint.hidden = true;
  place();
}

function select(value) {
  showTrace(value);
  remember({ value: value && describe(value).name });
}

function reselect() {
  const value = remembered.has("value") ? valueNamed(remembered.get("value")) : null;
  if (value !== selected) showTrace(value);
}

// Below the value, or above it where only that fits. On a phone the style sheet docks it instead.
function place() {
  if (!selected) return;
  const box = selected.getBoundingClientRect();
  const { offsetWidth: width, offsetHeight: height } = inspector;
  const above = box.bottom + height + 16 > innerHeight && box.top - height > 64;
  const left = Math.max(12, Math.min(box.left - 16, document.documentElement.clientWidth - width - 12));
  inspector.style.setProperty("--left", `${scrollX + left}px`);
  inspector.style.setProperty("--top", `${scrollY + (above ? box.top - height - 8 : box.bottom + 8)}px`);
}

// Scrolls as little as it takes to have both the value and its trace in view.
function uncover() {
  const [value, trace] = [selected, inspector].map((one) => one.getBoundingClientRect());
  const isDocked = getComputedStyle(inspector).position === "fixed";
  const covered = isDocked ? value.bottom + 12 - trace.top : Math.min(trace.bottom + 12 - innerHeight, value.top - 72);
  if (covered > 0) scrollBy(0, covered);
}

function reveal() {
  selected.scrollIntoView({ block: "center", inline: "center" });
  selected.focus({ preventScroll: true });
  place();
  uncover();
}

function choose(value, byKeyboard) {
  select(value);
  keysHint.hidden = !byKeyboard;
  place();
  uncover();
}

function dismiss() {
  const value = selected;
  select(null);
  value?.focus({ preventScroll: true });
}

document.addEventListener("click", ({ target }) => {
  const value = target.closest("[data-value]");
  if (value) choose(value, false);
  else if (target === closeButton) dismiss();
  // The value stays in the address that a link leaves, for Back to return to.
  else if (selected && !inspector.contains(target) && !target.closest("a[href]")) select(null);
});

// A jump to another part of the page closes the trace, which on a phone would cover that part.
addEventListener("hashchange", ({ newURL }) => {
  if (selected && new URL(newURL).hash && !history.state) select(null);
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") dismiss();
  if ((event.key === "Enter" || event.key === " ") && event.target.matches("[data-value]")) {
    event.preventDefault();
    // The trace is the last thing in the document, so Tab alone would not reach its links.
    if (event.target === selected) inspector.focus({ preventScroll: true });
    else choose(event.target, true);
  }
});

// Once open, the trace follows the keyboard from value to value.
document.addEventListener("keyup", ({ key, target }) => {
  if (key !== "Tab" || !selected || inspector.contains(target)) return;
  if (target.matches("[data-value]")) choose(target, true);
  else select(null);
});

// Another width or colour scheme shows another drawing, in which the same value is selected.
function followScreen() {
  if (selected && !isShown(selected)) reselect();
  place();
}
new ResizeObserver(followScreen).observe(document.body);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", followScreen);
