// Conveniences only: every form works without this file.
"use strict";
document.documentElement.classList.add("scripted");
for (const each of document.querySelectorAll("[data-needs-script]")) each.hidden = false;

// On a shared screen, the back button must not show one member the other's ticks.
addEventListener("pageshow", (event) => event.persisted && location.reload());

function speedUpBallot(form) {
  const questions = [...form.querySelectorAll(".question")];
  const lost = form.elements["not-found"];
  const ticked = (within) => [...within.querySelectorAll(":checked")];
  const tell = (question, words) => (question.querySelector(".told").textContent = words);
  let sent = false;

  function tidy(box) {
    const question = box.closest(".question");
    const alone = (each) => each.dataset.group === "alone";
    const clashes = (other) =>
      box === lost || other === lost || (question.contains(other) && (alone(box) || alone(other)));
    for (const other of box.checked ? ticked(form) : []) {
      if (other !== box && clashes(other)) other.checked = false;
    }
    for (const each of questions) {
      const marks = ticked(each).filter((one) => one.dataset.mark === "1").length;
      const over = marks > Number(each.dataset.allowed);
      tell(each, over ? `${marks} marks. If the ballot has them all, save it: it is an overvote.` : "");
    }
  }

  form.addEventListener("change", ({ target }) => target.type === "checkbox" && tidy(target));

  form.addEventListener("keydown", (event) => {
    const { target, key } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || target.type === "text") return;
    const question = target.closest(".question") ?? questions.at(-1);
    const step = { ArrowDown: 1, ArrowUp: -1 }[key];
    const boxes = [...question.querySelectorAll("[data-key]"), lost];
    const box = boxes.find((each) => each.dataset.key === key.toLowerCase());
    if (box) {
      box.closest("details")?.setAttribute("open", "");
      if (!event.repeat) box.click();
    } else if (step && questions.length > 1) {
      questions[questions.indexOf(question) + step]?.focus();
    } else if (key === "Enter" && !target.matches("button, summary")) {
      const next = questions[questions.indexOf(question) + 1];
      if (next && ticked(question).length) next.focus();
      else if (!event.repeat) form.requestSubmit();
    } else {
      return;
    }
    event.preventDefault();
  });

  form.addEventListener("submit", (event) => {
    const empty = !lost.checked && questions.find((each) => !ticked(each).length);
    if (empty) {
      tell(empty, "Tick what the ballot shows. If it shows nothing, tick “No mark”.");
      empty.focus();
    }
    if (empty || sent) return event.preventDefault();
    // A second Enter while this is on its way would only send it twice.
    sent = true;
    setTimeout(() => (sent = false), 3000);
  });

  // The keys work while the form has the focus, which a stray click must not take away.
  addEventListener("click", () => {
    const idle = document.activeElement === document.body && getSelection().isCollapsed;
    if (idle) form.querySelector("[autofocus]")?.focus({ preventScroll: true });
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

async function keepUpToDate(wanted) {
  const regions = (page) => [...page.querySelectorAll("[data-live]")];
  try {
    if (!wanted.checked || document.hidden) return;
    const reply = await fetch(location.pathname);
    if (reply.status >= 500) return;
    const fresh = regions(new DOMParser().parseFromString(await reply.text(), "text/html"));
    const shown = regions(document);
    if (fresh[0]?.dataset.live !== shown[0].dataset.live) return location.assign(location.pathname);
    shown.forEach((region, i) => {
      const changed = region.innerHTML !== fresh[i].innerHTML;
      if (changed && !region.contains(document.activeElement)) region.replaceWith(fresh[i]);
    });
  } catch {
    // The server is restarting. The next try will find it.
  } finally {
    setTimeout(keepUpToDate, 4000, wanted);
  }
}

// Autofocus may come a frame after the first key of a fast typist.
document.querySelector("[autofocus]")?.focus({ preventScroll: true });
document.querySelectorAll("form.ballot").forEach(speedUpBallot);
document.querySelectorAll("[data-digits]").forEach(countDice);
document.querySelectorAll("#live").forEach((wanted) => setTimeout(keepUpToDate, 4000, wanted));
