// Selecting a value shows its trace beside it. The page's state is kept in its address, so a reload restores it.
"use strict";

const remembered = new URLSearchParams(location.search);
const inspector = document.getElementById("inspector");
const [closeButton, panel] = inspector.children;
let selected = null;

function remember(key, value) {
  if (value) remembered.set(key, value);
  else remembered.delete(key);
  const address = new URL(location.href);
  address.search = remembered;
  try {
    history.replaceState(null, "", address);
  } catch {
    // Some browsers refuse this for a page on disk, which works without it.
  }
}

const holderOf = (value) => value.closest("[data-traced]");
const ownParts = (holder, selector) => [...holder.querySelectorAll(selector)].filter((one) => holderOf(one) === holder);
const traceOf = (value) => ownParts(holderOf(value), ".traces")[0].children[value.dataset.value];

// A value's index moves when its definition is edited, so it is known by what its trace calls it.
function nameOf(value) {
  const holder = holderOf(value);
  const occurrence = ownParts(holder, `[data-value="${value.dataset.value}"]`).indexOf(value);
  const trace = traceOf(value).firstElementChild.textContent + traceOf(value).querySelector("code").textContent;
  return JSON.stringify([holder.tagName, holder.dataset.traced, trace, occurrence]);
}

function select(value) {
  selected?.removeAttribute("aria-expanded");
  selected = value;
  value?.setAttribute("aria-expanded", "true");
  panel.replaceChildren(...(value ? traceOf(value).cloneNode(true).children : []));
  inspector.classList.toggle("open", Boolean(value));
  closeButton.hidden = !value;
  remember("value", value && nameOf(value));
  place();
}

function reselect() {
  const wanted = remembered.get("value");
  if (!wanted || selected) return;
  const holders = [...document.querySelectorAll("[data-traced]")].filter((one) => wanted.includes(JSON.stringify(one.dataset.traced)));
  const value = holders.flatMap((holder) => ownParts(holder, "[data-value]")).find((one) => nameOf(one) === wanted);
  if (value) select(value);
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

function choose(value) {
  select(value);
  const covered = value.getBoundingClientRect().bottom + 12 - inspector.getBoundingClientRect().top;
  if (getComputedStyle(inspector).position === "fixed" && covered > 0) scrollBy(0, covered);
}

function dismiss() {
  const value = selected;
  select(null);
  value?.focus({ preventScroll: true });
}

document.addEventListener("click", ({ target }) => {
  const value = target.closest("[data-value]");
  if (value) choose(value);
  else if (target === closeButton) dismiss();
  else if (selected && !inspector.contains(target)) select(null);
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") dismiss();
  if ((event.key === "Enter" || event.key === " ") && event.target.matches("[data-value]")) {
    event.preventDefault();
    choose(event.target);
  }
});

// Once open, the trace follows the keyboard from value to value.
document.addEventListener("keyup", ({ key, target }) => {
  if (key !== "Tab" || !selected || inspector.contains(target)) return;
  if (target.matches("[data-value]")) choose(target);
  else select(null);
});

new ResizeObserver(place).observe(document.body);
reselect();
