// Reloads the preview when the project changes, and takes in the findings as the check of the whole project ends.

const findings = document.querySelector("#findings > div");
const summary = document.getElementById("standing");
let shownFindings = null;

// The findings scroll out of view; their summary stays in the bar.
function summarise({ textContent, className } = findings.querySelector(".status")) {
  Object.assign(summary, { textContent, className });
}

async function poll() {
  try {
    const state = await (await fetch("state.json")).json();
    if (state.version !== document.body.dataset.version) return location.reload();
    if (state.findings !== shownFindings) findings.innerHTML = shownFindings = state.findings;
    summarise();
  } catch {
    summarise({ textContent: summary.dataset.stopped, className: "status gap" });
  }
  setTimeout(poll, document.hidden ? 1000 : 250);
}

summarise();
poll();
