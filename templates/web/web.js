// Conveniences only: every form works without this file.
"use strict";
document.documentElement.classList.add("scripted");

// On a shared screen, the back button must not show one member the other's ticks.
addEventListener("pageshow", (event) => event.persisted && location.reload());

// Otherwise going back to a refused form gives the browser's own error page.
if (document.getElementById("refusal")) history.replaceState(null, "", location.href);

// Returns what takes a key for a ranked contest, and says whether it was one of the grid's.
function speedUpGrid(question) {
  const boxes = [...question.querySelectorAll("[data-rank]")];
  const rankOf = (box) => Number(box.dataset.rank);
  const lastRank = Math.max(...boxes.map(rankOf));
  const tickedAt = (rank) => boxes.filter((box) => box.checked && rankOf(box) === rank);
  const lastTicked = () => Math.max(0, ...boxes.filter((box) => box.checked).map(rankOf));
  let next = 1; // The rank at which a candidate's key ticks. Past the last, it ticks nothing.

  function goTo(rank) {
    next = Math.max(1, Math.min(rank, lastRank + 1));
    for (const box of boxes) box.parentElement.classList.toggle("next", rankOf(box) === next);
    const ranks = Array.from({ length: lastTicked() }, (_, i) => {
      const names = tickedAt(i + 1).map((box) => box.closest(".choice").querySelector("b").textContent);
      return `${i + 1}.\u00a0${names.join(" + ") || "skipped"}`;
    });
    question.querySelector(".ranked-so-far").textContent = ranks.join(", ");
  }

  question.closest("form").addEventListener("change", ({ target }) => {
    if (!boxes.includes(target)) return goTo(lastTicked() + 1);
    target.closest("details")?.setAttribute("open", "");
    goTo(rankOf(target) + (target.checked ? 1 : 0));
  });
  goTo(lastTicked() + 1);

  return ({ key, repeat }) => {
    const own = boxes.filter((box) => box.closest(".choice").dataset.choice === key.toLowerCase());
    const step = { ArrowRight: 1, ArrowLeft: -1 }[key];
    if (own.length) {
      if (!repeat) own.find((box) => rankOf(box) === next)?.click();
    } else if (/^\d$/.test(key)) {
      goTo(Number(key) || 10);
    } else if (step) {
      goTo(next + step);
    } else if (key === "Backspace") {
      for (const box of tickedAt(next - 1)) box.checked = false;
      goTo(next - 1);
    } else {
      return false;
    }
    return true;
  };
}

const RESEND_MILLISECONDS = 15000;

function speedUpBallot(form) {
  const questions = [...form.querySelectorAll(".question")];
  const lost = form.elements["not-found"];
  const imprinted = form.elements.imprinted;
  const note = form.elements.note ?? form.elements.reason;
  const ticked = (within) => [...within.querySelectorAll(":checked")];
  const tell = (words) => (form.querySelector(".told").textContent = words);
  let sent = false;

  // Keys pressed while a ballot was being saved went to no ballot. Someone whose eyes are on the
  // paper would go on one ballot out of step, so no key acts until they have looked up.
  let outOfStep = sessionStorage.getItem("keys-lost") !== null;
  sessionStorage.removeItem("keys-lost");
  if (outOfStep) {
    tell("Keys pressed while the last ballot was saving were not kept. Check which ballot this is, then press Esc.");
  }
  function backInStep() {
    if (outOfStep) tell("");
    outOfStep = false;
  }
  form.addEventListener("pointerdown", backInStep);

  function overvoted(question) {
    const marks = ticked(question).filter((box) => box.dataset.mark === "1");
    return marks.length > Number(question.dataset.allowed);
  }

  function warnOfOvervotes() {
    const over = questions.filter(overvoted).map((each) => each.dataset.contest).join(", ");
    tell(over && `Too many marks in ${over}. If the ballot has them all, save it: it is an overvote.`);
  }
  if (!outOfStep) warnOfOvervotes(); // A form may come with its ticks.

  function tidy(box) {
    const question = box.closest(".question");
    const alone = (each) => each.dataset.group === "alone";
    const clashes = (other) =>
      box === lost || other === lost || (question?.contains(other) && (alone(box) || alone(other)));
    for (const other of box.checked ? ticked(form) : []) {
      if (other !== box && clashes(other)) other.checked = false;
    }
    warnOfOvervotes();
    // "Cannot tell" needs a note, whose letters must not be taken for marks.
    if (box.checked && box.dataset.key === "u") note?.focus();
  }

  // Someone is typing a note outside its box, or has missed a key. Either way the ticks are unsure.
  function strayKey(key, question) {
    for (const box of [...ticked(question), lost]) box.checked = false;
    form.dispatchEvent(new Event("change"));
    tell(`“${key}” is not the key of a mark, so the ticks were cleared. Tick what the ballot shows.`);
    if (!/\d/.test(key)) note?.focus();
  }

  form.addEventListener("change", ({ target }) => target.type === "checkbox" && tidy(target));
  const grids = new Map([...form.querySelectorAll(".ranked")].map((q) => [q, speedUpGrid(q)]));

  form.addEventListener("keydown", (event) => {
    const { target, key } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || target.type === "text") return;
    if (sent && key.length === 1) sessionStorage.setItem("keys-lost", "");
    if (key === "Escape") backInStep();
    if ((sent || outOfStep) && key !== "Tab") return event.preventDefault();
    const question = target.closest(".question") ?? questions.at(-1);
    if (grids.get(question)?.(event)) return event.preventDefault();
    const step = { ArrowDown: 1, ArrowUp: -1 }[key];
    const boxes = [...question.querySelectorAll("[data-key]"), lost, imprinted];
    const box = boxes.find((each) => each?.dataset.key === key.toLowerCase());
    const pressesControl = key === " " && target.matches("input, button, summary");
    if (box) {
      box.closest("details")?.setAttribute("open", "");
      if (!event.repeat) box.click();
    } else if (step && questions.length > 1) {
      questions[questions.indexOf(question) + step]?.focus();
    } else if (key === "Enter" && !target.matches("button, summary")) {
      const next = questions[questions.indexOf(question) + 1];
      if (next && ticked(question).length) next.focus();
      else if (!event.repeat) form.requestSubmit();
    } else if (key.length === 1 && !pressesControl) {
      strayKey(key, question);
    } else {
      return;
    }
    event.preventDefault();
  });

  form.addEventListener("submit", (event) => {
    const empty = !lost.checked && questions.find((each) => !ticked(each).length);
    if (empty) {
      tell(`Tick what the ballot shows in ${empty.dataset.contest}. If nothing, tick “No mark”.`);
      empty.focus();
    }
    const unchecked = imprinted && !imprinted.checked && !lost.checked;
    if (unchecked && !empty) tell("Check the id that is printed on the ballot, and tick its box.");
    if (empty || unchecked || sent) return event.preventDefault();
    // A second Enter while this is on its way would only send it twice.
    sent = true;
    tell("Saving. Wait for the next ballot.");
    setTimeout(() => (sent = false), RESEND_MILLISECONDS);
  });

  // The keys work while the form has the focus, which a stray click must not take away.
  addEventListener("click", () => {
    const idle = document.activeElement === document.body && getSelection().isCollapsed;
    if (idle) form.querySelector("[autofocus]")?.focus({ preventScroll: true });
  });
}

// Enter goes on to the next stack, so that half a count is not sent.
function stepThroughCounts(form) {
  const save = [...form.querySelectorAll("button")].at(-1);
  const stops = [...form.querySelectorAll("[inputmode=numeric]"), save];
  form.addEventListener("keydown", (event) => {
    const place = stops.indexOf(event.target);
    if (event.key !== "Enter" || place < 0 || place === stops.length - 1) return;
    stops[place + 1].focus();
    event.preventDefault();
  });
}

function countDice(input) {
  const wanted = Number(input.dataset.digits);
  function count() {
    const digits = input.value.replace(/\s/g, "");
    if (input.selectionStart === input.value.length) {
      input.value = digits.replace(/(.{5})(?=.)/g, "$1 ");
    }
    document.getElementById("rolled").textContent = /\D/.test(digits)
      ? "Digits only, from 0 to 9."
      : `${digits.length} of ${wanted} digits`;
  }
  input.addEventListener("input", count);
  count();
}

// A size that is typed takes the place of one that was ticked, and the other way round.
function keepOneSize(another) {
  const offered = [...another.form.querySelectorAll("[name=size]")];
  another.addEventListener("input", () => offered.forEach((size) => (size.checked = false)));
  for (const size of offered) size.addEventListener("change", () => (another.value = ""));
}

// Autofocus may come a frame after the first key of a fast typist.
document.querySelector("[autofocus]")?.focus({ preventScroll: true });
document.querySelectorAll("form.ballot").forEach(speedUpBallot);
document.querySelectorAll("form.batch").forEach(stepThroughCounts);
document.querySelectorAll("[data-digits]").forEach(countDice);
document.querySelectorAll("#another").forEach(keepOneSize);
document.getElementById("print")?.addEventListener("click", () => print());
