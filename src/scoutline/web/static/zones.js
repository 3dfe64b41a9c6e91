// Picking zones on a pitch, by pointer or keyboard.
const COLUMNS = 10;
const pitch = document.querySelector("[data-zones]");
const cells = [...pitch.querySelectorAll("button")];
const field = pitch.querySelector("input");
let painting = null;

function set(cell, on) {
  if (!cells.includes(cell) || cell.ariaPressed === String(on)) return;
  cell.ariaPressed = String(on);
  field.value = cells.filter((other) => other.ariaPressed === "true").map((other) => other.value).join(",");
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

pitch.addEventListener("pointerdown", ({ target }) => set(target, (painting = target.ariaPressed !== "true")));
pitch.addEventListener("pointermove", ({ clientX, clientY }) => {
  if (painting !== null) set(document.elementFromPoint(clientX, clientY), painting);
});
addEventListener("pointerup", () => (painting = null));
// A click with no pointer behind it comes from the keyboard.
pitch.addEventListener("click", ({ target, detail }) => detail || set(target, target.ariaPressed !== "true"));
pitch.addEventListener("keydown", (event) => {
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -COLUMNS, ArrowDown: COLUMNS }[event.key];
  const next = cells[cells.indexOf(event.target) + step];
  if (!next) return;
  event.preventDefault();
  for (const cell of cells) cell.tabIndex = cell === next ? 0 : -1;
  next.focus();
});
