// The view (pages, filters and the selected value) is kept in the address, so a reload, a copy and Back all restore it.
"use strict";

let remembered = new URLSearchParams(location.search);
let shownSearch = location.search;
// Each part of the page adds a function that shows what `remembered` says, and may return a promise.
const views = [];

// With `asStep`, Back returns to the view before.
function remember(changes, { asStep = false, hash = asStep ? "" : location.hash } = {}) {
  for (const [key, value] of Object.entries(changes)) {
    if (value) remembered.set(key, value);
    else remembered.delete(key);
  }
  const address = Object.assign(new URL(location.href), { search: remembered, hash });
  try {
    if (address.href !== location.href) history[asStep ? "pushState" : "replaceState"](null, "", address);
  } catch {
    // Some browsers refuse this for a page on disk, which works without it.
  }
  shownSearch = location.search;
}

async function showAddress() {
  await Promise.all(views.map((show) => show()));
  reselect();
}

// A browser looks for the fragment's element only once, before a further page of entries has arrived.
function goToFragment(hash) {
  const named = (id) => document.getElementById(id);
  const id = new URLSearchParams(`id=${hash.slice(1).replace(/[+&]/g, encodeURIComponent)}`).get("id");
  // A heading that another post links to may be gone, and its post is then the next best place.
  const target = named(id) ?? named(id.match(/^post-\w+/)?.[0]);
  if (!target) return;
  target.scrollIntoView();
  if (target.tabIndex < 0) target.tabIndex = -1;
  target.focus({ preventScroll: true });
}

addEventListener("popstate", async () => {
  if (location.search === shownSearch) return;
  shownSearch = location.search;
  remembered = new URLSearchParams(shownSearch);
  await showAddress();
  if (selected) reveal();
  else if (history.state?.top !== undefined) scrollTo(0, history.state.top);
});

// The entries of a step arrive after the browser has restored its scroll position, so each step keeps its own.
function keepPosition() {
  try {
    history.replaceState({ top: scrollY }, "");
  } catch {
    // As in `remember`.
  }
}

// A link to another post names the page that holds it. It is followed without a reload, which would drop the filters.
document.addEventListener("click", async (event) => {
  const link = event.target.closest('a[href^="?"]');
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const { hash } = link;
  keepPosition();
  remember({ ...Object.fromEntries(new URLSearchParams(link.search)), "posts.filter": "", value: "" }, { asStep: true, hash });
  await showAddress();
  goToFragment(hash);
});

const firstShown = new Promise((resolve) => addEventListener("DOMContentLoaded", resolve)).then(async () => {
  await showAddress();
  // After a reload or Back, the reader's own scroll position counts.
  if (performance.getEntriesByType("navigation")[0]?.type !== "navigate") return;
  if (selected) reveal();
  else if (location.hash) goToFragment(location.hash);
});
