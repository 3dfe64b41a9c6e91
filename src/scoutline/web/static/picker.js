// Search as you type. Choosing a player or a club submits the box's form with its id.
import { ask, complain, element } from "./talk.js";

function suggestion(found, id) {
  const facts = found.player_id
    ? [found.full_name !== found.player && found.full_name, found.team, found.age && `age ${found.age}`, found.season]
    : [found.competition, found.season];
  const who = element("span", "who", element("b", "", found.player ?? found.team), element("small", "", facts.filter(Boolean).join(" · ")));
  const item = element("li", "", element("span", "position", found.position ?? found.country ?? "–"), who);
  return Object.assign(item, { id, role: "option" });
}

export function attachPicker(box) {
  const input = box.querySelector("input");
  const list = box.querySelector("ul");
  // One field of a longer form, which also takes a name that it cannot suggest.
  const stays = "stays" in box.dataset;
  let people = [], active = 0, asking, answered = Promise.resolve();

  function open(on) {
    list.hidden = !on;
    input.ariaExpanded = String(on);
    if (!on) input.removeAttribute("aria-activedescendant");
  }

  function highlight(place) {
    if (!people.length) return;
    active = (place + people.length) % people.length;
    [...list.children].forEach((item, n) => (item.ariaSelected = String(n === active)));
    input.setAttribute("aria-activedescendant", list.children[active].id);
    list.children[active].scrollIntoView({ block: "nearest" });
  }

  async function suggest() {
    asking?.abort();
    asking = new AbortController();
    delete input.dataset.chosen;
    people = [];
    if (!input.value.trim()) {
      if (input.form.matches("[data-live]")) input.form.requestSubmit();
      return open(false);
    }
    const address = `${box.dataset.picker}?${new URLSearchParams({ q: input.value })}`;
    people = (await ask(address, { signal: asking.signal })).rows;
    list.replaceChildren(...people.map((found, n) => suggestion(found, `${list.id}-${n}`)));
    if (!people.length && stays) return open(false);
    if (!people.length) list.append(element("li", "muted", "No match. Try a part of it."));
    open(document.activeElement === input);
    highlight(0);
  }

  function choose(found) {
    if (!found) return;
    input.value = found.player ?? found.team;
    input.dataset.chosen = found.player_id ?? found.club_id;
    open(false);
    input.form.querySelector("[data-chosen-season]")?.setAttribute("value", found.season);
    if (stays) input.dispatchEvent(new CustomEvent("chosen", { detail: found, bubbles: true }));
    else input.form.requestSubmit();
  }

  input.addEventListener("input", () => (answered = suggest().catch(stays ? () => open(false) : complain)));
  input.addEventListener("focus", () => "chosen" in input.dataset && input.select());
  input.addEventListener("blur", () => open(false));
  input.addEventListener("keydown", async (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape") open(false);
    if (event.isComposing || (!step && event.key !== "Enter")) return;
    event.preventDefault();
    await answered;
    if (!step) return choose(people[active]);
    open(people.length > 0);
    highlight(active + step);
  });
  // Keeps the focus in the box, so that the list is still there for the click.
  list.addEventListener("mousedown", (event) => event.preventDefault());
  list.addEventListener("click", ({ target }) => choose(people[[...list.children].indexOf(target.closest("li"))]));
  if (input.value && document.activeElement === input) answered = suggest().catch(complain);
}
