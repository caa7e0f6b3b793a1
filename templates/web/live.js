// Pages that keep themselves up to date, and the box that finds a row in a long list.
const UPDATE_MILLISECONDS = 4000;
const REPLY_MILLISECONDS = 60000; // A request that the network drops would otherwise never end.
const LEAVING_MILLISECONDS = 30000; // A download starts like leaving, but the page stays.

function sift() {
  const wanted = document.getElementById("sieve")?.value.trim().toLowerCase() ?? "";
  const rows = ".sifted tbody tr, fieldset.sifted .tick, [data-sifted]";
  for (const row of document.querySelectorAll(rows)) {
    row.hidden = !(row.dataset.sifted || row.textContent).toLowerCase().includes(wanted);
  }
}

function showScripted() {
  for (const each of document.querySelectorAll("[data-needs-script]")) each.hidden = false;
}

const CONTROLS = "a, button, input:not([type=hidden]), select, summary, [tabindex]";

// Returns the controls, each under a name that it keeps when the page is served again.
function controlsIn(part) {
  const found = new Map();
  for (const control of part.querySelectorAll(CONTROLS)) {
    const words = (control.ariaLabel ?? control.textContent).replace(/\d/g, "");
    let name = control.id || control.getAttribute("href") || `${control.tagName} ${words}`;
    while (found.has(name)) name += "+";
    found.set(name, control);
  }
  return found;
}

// Keeps the keyboard's place, what was typed or unfolded, and how far each table was scrolled.
function replacePart(part, fresh) {
  const before = [...controlsIn(part)].map(([name, old]) => [name, old, old.scrollLeft]);
  const focused = document.activeElement;
  part.replaceWith(fresh);
  showScripted();
  const controls = controlsIn(fresh);
  for (const [name, old, scrollLeft] of before) {
    const control = controls.get(name);
    if (!control) continue;
    control.scrollLeft = scrollLeft;
    if (old.matches("summary")) control.parentElement.open = old.parentElement.open;
    if (old.id && old.matches("[type=search], input:not([type])")) control.value = old.value;
    if (old === focused) control.focus({ preventScroll: true });
  }
  sift();
}

const liveParts = (page) => [...page.querySelectorAll("[data-live]")];
const stageOf = (parts) => parts.map((part) => part.dataset.live).join("\n");
let asServed = liveParts(document).map((part) => part.innerHTML);

// Loading a page cancels a link or a form that is on its way, so it must wait for those.
let leavingUntil = 0;
addEventListener("beforeunload", () => (leavingUntil = Date.now() + LEAVING_MILLISECONDS));

function show(page, isSamePage) {
  const [shown, fresh] = [liveParts(document), liveParts(page)];
  const served = fresh.map((part) => part.innerHTML);
  if (!isSamePage || !fresh.length) {
    if (Date.now() > leavingUntil) location.replace(location.pathname);
    return;
  }
  if (stageOf(fresh) !== stageOf(shown)) {
    replacePart(document.querySelector("main"), page.querySelector("main"));
  } else {
    shown.forEach((part, i) => served[i] !== asServed[i] && replacePart(part, fresh[i]));
  }
  asServed = served;
}

async function update() {
  const reply = await fetch(location.pathname, { signal: AbortSignal.timeout(REPLY_MILLISECONDS) });
  if (reply.status >= 500) throw new Error(reply.statusText);
  show(new DOMParser().parseFromString(await reply.text(), "text/html"), !reply.redirected);
}

async function keepUpToDate() {
  if (document.getElementById("live")?.checked && !document.hidden) {
    const reached = await update().then(() => true, () => false);
    document.getElementById("out-of-date")?.toggleAttribute("hidden", reached);
  }
  setTimeout(keepUpToDate, UPDATE_MILLISECONDS);
}

showScripted();
addEventListener("input", ({ target }) => target.id === "sieve" && sift());
if (document.getElementById("live")) setTimeout(keepUpToDate, UPDATE_MILLISECONDS);
