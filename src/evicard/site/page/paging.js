// Pages and filters a long section. Only the entries in view are in the document.

const pending = new Map();
const loaded = new Map();

// Each script of further entries calls this when it has loaded.
window.evicardArrived = (name, content) => pending.get(name)?.(content);

// The page's words come with it, in its language, as labels with {fields}.
const filled = (label, fields) => label.replace(/\{(\w+)\}/g, (_, name) => fields[name].toLocaleString("en"));

function load(name) {
  if (!loaded.has(name)) {
    const script = Object.assign(document.createElement("script"), { src: name });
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
  const { files } = section.dataset;
  const [count, size] = [Number(section.dataset.count), Number(section.dataset.size)];
  const [entries, filter, status] = [".entries", "input", "[role=status]"].map((one) => section.querySelector(one));
  const steps = section.querySelectorAll("[data-step]");
  const folded = (text) => text.normalize("NFC").toLowerCase();
  let page = Math.max(0, parseInt(remembered.get(`${section.id}.page`), 10) - 1 || 0);
  let latestRequest = 0;
  // The first page came with the document, and has no script.
  loaded.set(`${files}-0.js`, [...entries.children].map((entry) => entry.outerHTML));

  async function matching() {
    const all = [...Array(count).keys()];
    const wanted = folded(filter.value).split(/\s+/).filter(Boolean);
    if (!wanted.length) return all;
    const words = (await load(`${files}-words.js`)).map(folded);
    return all.filter((index) => wanted.every((word) => words[index].includes(word)));
  }

  async function entry(index) {
    return (await load(`${files}-${Math.floor(index / size)}.js`))[index % size];
  }

  async function show(redraw = true) {
    const request = ++latestRequest;
    const found = await matching();
    const last = Math.max(0, Math.ceil(found.length / size) - 1);
    page = Math.max(0, Math.min(page, last));
    const first = page * size;
    const shown = await Promise.all(found.slice(first, first + size).map(entry));
    // A later request may have overtaken this one while its scripts loaded.
    if (request !== latestRequest) return;
    if (redraw) {
      if (entries.contains(selected)) select(null);
      entries.innerHTML = shown.join("");
    }
    const range = { first: first + 1, last: first + shown.length, total: found.length };
    status.textContent = found.length ? filled(status.dataset.range, range) : status.dataset.none;
    for (const step of steps) step.setAttribute("aria-disabled", page === (step.dataset.step < 0 ? 0 : last));
    remember(`${section.id}.page`, page && page + 1);
    remember(`${section.id}.filter`, filter.value);
    reselect();
  }

  const update = (redraw) => show(redraw).catch((error) => (status.textContent = filled(status.dataset.failed, { file: error.message })));
  for (const step of steps) {
    step.addEventListener("click", async () => {
      if (step.getAttribute("aria-disabled") === "true") return;
      page += Number(step.dataset.step);
      await update();
      if (step.closest(".below")) section.scrollIntoView();
    });
  }
  filter.addEventListener("input", () => {
    page = 0;
    update();
  });
  filter.value = remembered.get(`${section.id}.filter`) ?? "";
  for (const tools of section.querySelectorAll(".tools")) tools.hidden = false;
  update(Boolean(page || filter.value));
}

document.querySelectorAll("section[data-files]").forEach(addPaging);
