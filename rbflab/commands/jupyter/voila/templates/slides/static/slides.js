// Groups a notebook's cells into slides by their `slideshow` metadata, and pages through them.

const STEPS = { PageDown: 1, PageUp: -1, ArrowRight: 1, ArrowLeft: -1, ArrowDown: 1, ArrowUp: -1, " ": 1 };
const REVEAL = ["a", "A", "b", "B", "."]; // a clicker's third button sends b or a period
const STARTS = ["slide", "subslide"];

const cells = [...document.querySelectorAll(".rbf-cell")];
const unmarked = !cells.some((cell) => STARTS.includes(cell.dataset.kind));
const make = (tag, className) => Object.assign(document.createElement(tag), { className });

// A stop is what one key press reaches: a slide, or a fragment of one.
const stops = [];
let section = "";
for (const cell of cells) {
  const { kind, silent } = cell.dataset;
  section = cell.querySelector("h1, h2")?.textContent.replace("¶", "") ?? section;
  if (["skip", "notes"].includes(kind) || silent === "True") {
    cell.hidden = true;
    continue;
  }
  if (unmarked || STARTS.includes(kind) || !stops.length) {
    const slide = make("section", "rbf-slide");
    cell.before(slide);
    stops.push({ slide, section, cells: [] });
  } else if (kind === "fragment") {
    stops.push({ ...stops.at(-1), cells: [] });
  }
  stops.at(-1).cells.push(cell);
  stops.at(-1).slide.append(cell);
}

const footer = document.getElementById("rendered_cells").appendChild(make("footer", "rbf-footer"));
const [heading, keys, counter] = [0, 1, 2].map(() => footer.appendChild(make("span", "")));
let current = 0;

function show(number) {
  if (!stops.length) return (heading.textContent = "This notebook has nothing to show.");
  current = Math.max(0, Math.min(stops.length - 1, number));
  const { slide, section } = stops[current];
  stops.forEach((stop, n) => {
    stop.slide.classList.toggle("rbf-current", stop.slide === slide);
    for (const cell of stop.cells) cell.classList.toggle("rbf-later", n > current);
  });
  heading.textContent = section;
  keys.textContent = slide.querySelector("details") ? "A shows the answer" : current ? "" : "← → to page";
  counter.textContent = `${current + 1} / ${stops.length}`;
  history.replaceState(null, "", `#${current + 1}`);
}

// Give a slide's picture all the height that its text and controls leave.
function fit(slide) {
  const pictures = [...slide.querySelectorAll(".rbf-frame, .jp-RenderedImage img, .rbf-plot")];
  if (!pictures.length) return;
  const total = (elements) => elements.reduce((sum, element) => sum + element.offsetHeight, 0);
  const { paddingTop, paddingBottom } = getComputedStyle(slide);
  const room = slide.clientHeight - parseFloat(paddingTop) - parseFloat(paddingBottom);
  const height = Math.max(200, (room - total([...slide.children]) + total(pictures)) / pictures.length);
  // Rounding must not make the picture flutter between two sizes.
  if (Math.abs(height - (slide.fitted ?? 0)) < 4) return;
  slide.fitted = height;
  slide.style.setProperty("--rbf-height", `${Math.floor(height - 4)}px`);
}
const sizes = new ResizeObserver((changes) =>
  requestAnimationFrame(() => changes.forEach(({ target }) => fit(target.closest(".rbf-slide")))),
);
for (const element of document.querySelectorAll(".rbf-slide, .rbf-slide > *")) sizes.observe(element);

// A control reached with Tab takes the arrow keys; one that was used with the mouse does not.
let byPointer = false;
addEventListener("pointerdown", () => (byPointer = true), true);

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const focused = document.activeElement;
  if (event.key === "Tab") byPointer = false;
  const typing = focused.matches("input:not([type=checkbox]), textarea, [contenteditable]");
  const steering = !byPointer && focused.closest(".jupyter-widgets") && event.key in STEPS;
  if ((typing || steering) && !event.key.startsWith("Page")) return;
  if (event.key in STEPS) {
    focused.blur();
    show(current + STEPS[event.key]);
  } else if (REVEAL.includes(event.key)) {
    const answers = [...stops[current].slide.querySelectorAll(".rbf-cell:not(.rbf-later) details")];
    const hidden = answers.find((answer) => !answer.open);
    for (const answer of hidden ? [hidden] : answers) answer.open = Boolean(hidden);
  } else if (event.key === "Home" || event.key === "End") {
    show(event.key === "Home" ? 0 : stops.length);
  } else return;
  event.preventDefault();
  event.stopPropagation();
}
addEventListener("keydown", onKey, true);

const showHash = () => show((parseInt(location.hash.slice(1)) || 1) - 1);
addEventListener("hashchange", showHash);
showHash();
