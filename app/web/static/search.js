// The form works without this file. It adds senses while typing, and results without a page load.
// All HTML comes from the server's templates, which escape every text.

const form = document.querySelector("#search");
const query = form.elements.q;
const filters = form.querySelector(".filters");
const results = document.querySelector("#results");
const TYPING_PAUSE_MS = 120;
let typing, sensesRequest, resultsRequest;

function parameters() {
  const slider = form.elements.granularity;
  const isDefault = ([name, value]) => name === "granularity" && +value === +slider.dataset.default;
  return new URLSearchParams([...new FormData(form)].filter((field) => field[1] && !isDefault(field)));
}

async function load(url, request) {
  const response = await fetch(url, { signal: request.signal });
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

function adopt(page, id) {
  const focused = document.activeElement;
  document.getElementById(id).replaceChildren(...page.getElementById(id).childNodes);
  if (!focused.isConnected) document.getElementById(focused.id)?.focus();
}

async function showSenses() {
  sensesRequest?.abort();
  sensesRequest = new AbortController();
  try {
    const page = await load(`/senses?${parameters()}`, sensesRequest);
    for (const { id } of form.querySelectorAll(".rare[open]")) page.getElementById(id)?.setAttribute("open", "");
    adopt(page, "senses");
  } catch {
    // The list is an aid to typing; searching reports what is wrong.
  }
}

async function showResults() {
  clearTimeout(typing);
  showSenses();
  const url = `/?${parameters()}`;
  resultsRequest?.abort();
  const request = (resultsRequest = new AbortController());
  results.setAttribute("aria-busy", "true");
  try {
    const page = await load(url, request);
    for (const id of ["intro", "results", "frame"]) adopt(page, id);
    document.title = page.title;
    const said = [...results.querySelectorAll("#summary, .note")].map((part) => part.textContent.trim());
    document.querySelector("#status").textContent = said.join(". ");
    if (url !== location.pathname + location.search) history.pushState(null, "", url);
    shown = location.search;
    results.removeAttribute("aria-busy");
  } catch {
    if (!request.signal.aborted) location.assign(url);
  }
}

query.addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(showSenses, TYPING_PAUSE_MS);
});

form.addEventListener("submit", (event) => {
  event.preventDefault();
  showResults();
});

form.addEventListener("change", ({ target }) => {
  // A date changes with every digit of its year, and is invalid until the fourth.
  if (target !== query && target.validity.valid) showResults();
});

let shown = location.search;
addEventListener("popstate", () => location.search === shown || location.reload());

// The arrow keys walk from the query through the senses to the hits; "/" returns to the query.
addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const stops = [query, ...form.querySelectorAll(".choice input, .hits h2 a")].filter((stop) => stop.checkVisibility());
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const place = stops.indexOf(event.target);
  if (step && place >= 0) stops[place + step]?.focus();
  else if (event.key === "/" && !event.target.matches("input:not([type=checkbox]), select")) query.select();
  else if (event.key === "Enter" && event.target.name === "sense") event.target.click();
  else return;
  event.preventDefault();
});

if (matchMedia("(max-width: 56rem)").matches && !filters.dataset.active) filters.open = false;
