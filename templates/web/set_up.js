// Setting up: ticking many contests at once, and saying that large files are on their way.
function helpSetUp(form) {
  const targets = [...form.querySelectorAll("[name=target]")];
  const observed = [...form.querySelectorAll("[name=observed]")];

  // The filter may hide a contest that is ticked.
  function countTicks() {
    const count = (boxes) => boxes.filter((box) => box.checked).length;
    const told = form.querySelector("#ticked");
    if (told) told.textContent = `Targets: ${count(targets)}. Observed: ${count(observed)}.`;
  }

  form.querySelector("[data-tick=target]")?.addEventListener("click", () => {
    for (const box of targets) box.checked ||= !box.closest("tr").hidden;
    countTicks();
  });
  form.querySelector("[data-tick=none]")?.addEventListener("click", () => {
    for (const box of [...targets, ...observed]) box.checked = false;
    countTicks();
  });
  form.querySelector("#sieve")?.addEventListener("keydown", (event) => {
    if (event.key === "Enter") event.preventDefault();
  });
  form.addEventListener("change", countTicks);
  form.addEventListener("submit", () => {
    form.querySelector(".sending").textContent = "Working. Large files can take some minutes.";
  });
  countTicks();
}

document.querySelectorAll("form.set-up").forEach(helpSetUp);
