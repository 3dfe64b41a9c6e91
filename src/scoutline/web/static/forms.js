// Forms: live filters that keep the address up to date, and changes that are posted.
import { notesSaved } from "./notes.js";
import { Problem, act, ask, complain, element, goOn, toast } from "./talk.js";

const TYPING_MILLISECONDS = 300;
// Back may have moved the address while this page was loading, so ask what was fetched.
let shown = new URL(performance.getEntriesByType("navigation")[0].name).search;
let asking, typing;

// A field called "method" or "dataset" hides the form's property of that name, so forms are read by attribute.
const isPosted = (form) => form.matches("[method=post]");

/** A form's values. An address leaves out whatever is blank or at its usual value. */
function valuesOf(form) {
  const values = new URLSearchParams();
  for (const field of form.elements) {
    if (!field.name || field.matches(":disabled")) continue;
    if (["checkbox", "radio"].includes(field.type) && !field.checked) continue;
    const value = field.dataset.chosen ?? field.value;
    if (!isPosted(form) && (!value.trim() || value === field.dataset.usual)) continue;
    values.append(field.name, field.dataset.key ? `${field.dataset.key}:${value}` : value);
  }
  return values;
}

export function addressOf(form) {
  const query = String(valuesOf(form)).replaceAll("%3A", ":").replaceAll("%2F", "/");
  return (form.getAttribute("action") ?? location.pathname) + (query && `?${query}`);
}

/** What acts on the brief takes it as it stands in the form, and not as it was last answered. */
export function withBrief(control, address) {
  if (!control.matches("[data-with-brief]")) return address;
  const brief = document.querySelector("form[data-live]");
  const wrong = brief.querySelector("input:invalid");
  if (wrong) throw Object.assign(new Problem(wrong.validationMessage), { field: wrong.name });
  const values = valuesOf(brief);
  values.delete("other"); // "Why not" shares the form, but is no part of the brief.
  return `${address.split("?")[0]}?${values}`;
}

/** Tabs that show another answer to the same brief. */
function carryBrief() {
  const brief = document.querySelector("form[data-live]");
  for (const link of brief ? document.querySelectorAll("a[data-keeps-brief]") : []) link.search = addressOf(brief).split("?")[1] ?? "";
}

/** Put a problem beside the brief's field that has it. */
function pointAt(error) {
  document.querySelector(".field > [role=alert]")?.remove();
  document.querySelector("[aria-invalid]")?.removeAttribute("aria-invalid");
  const field = error?.field && document.querySelector(`form[data-live] .field [name="${CSS.escape(error.field)}"]`);
  field?.setAttribute("aria-invalid", "true");
  field?.after(Object.assign(element("small", "problem", error.message), { role: "alert" }));
}

/** Fetch the page for the form's values, and swap in its regions. */
async function update(form) {
  clearTimeout(typing);
  const results = document.getElementById("results");
  const address = addressOf(form);
  carryBrief();
  asking?.abort();
  for (const group of form.querySelectorAll("[data-at-least-one]")) {
    if ([...group.elements].some((field) => field.value !== field.dataset.usual)) continue;
    results.classList.add("stale");
    return toast(group.dataset.atLeastOne, { stay: true });
  }
  const mine = (asking = new AbortController());
  results.setAttribute("aria-busy", "true");
  try {
    const onProgress = ({ title, done, total }) =>
      toast(`${title}… ${total ? `${Math.round((100 * done) / total)}%` : ""}`, { stay: true });
    const response = await ask(address, { signal: mine.signal, onProgress });
    swap(new DOMParser().parseFromString(await response.text(), "text/html"));
    toast("");
    pointAt(null);
    if (new URL(address, location).href !== location.href) history.pushState(null, "", address);
    shown = location.search;
  } catch (error) {
    complain(error);
    if (error instanceof Problem) pointAt(error);
    if (asking === mine) results.classList.add("stale");
  }
  if (asking === mine) results.removeAttribute("aria-busy");
}

function swap(fresh) {
  const focused = document.activeElement;
  for (const old of document.querySelectorAll("[data-region]")) {
    const region = fresh.getElementById(old.id);
    if (region.isEqualNode(old)) continue;
    for (const open of old.querySelectorAll(".candidate[open]")) {
      fresh.getElementById(open.id)?.setAttribute("open", "");
    }
    old.replaceWith(region);
  }
  // An empty box shows its default, which can follow from other filters.
  for (const box of fresh.querySelectorAll("#filters [name][placeholder]")) {
    document.querySelector(`#filters [name="${box.name}"][placeholder]`)?.setAttribute("placeholder", box.placeholder);
  }
  if (!focused.isConnected && focused.name) document.getElementsByName(focused.name)[0]?.focus();
  document.dispatchEvent(new Event("swapped"));
}

/** Before the page is left or printed, save the notes, and any form that has been typed in but not sent. */
export async function allSaved(except) {
  await notesSaved();
  const form = document.querySelector("[data-keep][data-edited]");
  if (!form || form === except) return;
  await act(form.getAttribute("action"), valuesOf(form));
  // It goes on from what is now stored, which may hold a colleague's change too.
  const fresh = new DOMParser().parseFromString(await (await ask(location.href)).text(), "text/html");
  form.replaceWith(fresh.querySelector("[data-keep]"));
}

/** Post a form, and go where the server says. A problem is shown in the form. */
export async function post(form, prepare) {
  const button = form.querySelector("button.button");
  if (button?.hasAttribute("aria-busy")) return;
  form.querySelector(":scope > [role=alert]")?.remove();
  button?.setAttribute("aria-busy", "true");
  try {
    await prepare?.();
    const reply = await act(withBrief(form, form.getAttribute("action")), valuesOf(form));
    if (reply.say) form.append(Object.assign(element("p", "notice good", reply.say.join("\n")), { role: "alert" }));
    else goOn(reply);
  } catch (error) {
    if (form.matches("[data-with-brief]")) pointAt(error);
    if (form.matches(".stack") && error.name !== "TypeError") {
      form.append(Object.assign(element("p", "notice bad", error.message), { role: "alert" }));
    } else complain(error);
  }
  button?.removeAttribute("aria-busy");
}

function addThreshold(box) {
  const [metric, sign] = box.querySelectorAll("select");
  const number = box.querySelector("[type=number]");
  if (!number.value) return number.focus();
  const value = `${metric.value}${sign.value}${number.value}`;
  box.querySelector("[data-region]").append(Object.assign(element("input", ""), { type: "hidden", name: "where", value }));
  number.value = "";
  update(number.form);
}

const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

function narrow(search) {
  const words = plain(search.value).split(" ");
  const list = search.closest("[data-choices]");
  const choices = [...list.querySelectorAll(list.dataset.choices)];
  for (const choice of choices) choice.hidden = !words.every((word) => plain(choice.textContent).includes(word));
  list.querySelector("[data-no-choice]").hidden = choices.some((choice) => !choice.hidden);
}

document.addEventListener("input", ({ target }) => {
  const { form } = target;
  if (form?.matches("[data-keep]")) form.setAttribute("data-edited", "");
  if (target.matches("[data-narrows]")) narrow(target);
  if (!form || !target.name || target.role === "combobox") return;
  if (target.type === "range") target.parentNode.querySelector("b").textContent = target.value + target.dataset.unit;
  for (const group of form.querySelectorAll("[data-only-with]")) {
    const [name, value] = group.dataset.onlyWith.split("=");
    group.disabled = form.elements[name].value !== value;
  }
  if (form.matches("[data-live]")) {
    carryBrief();
    clearTimeout(typing);
    const wait = { text: TYPING_MILLISECONDS, number: TYPING_MILLISECONDS, range: 120, hidden: 120 };
    typing = setTimeout(() => update(form), wait[target.type] ?? 0);
  } else if (form.matches("[data-submit-on-change]")) form.requestSubmit();
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.matches("[data-upload], [data-put], [data-report], [data-download-form]")) return;
  event.preventDefault();
  if (form.matches("[data-live]")) update(form);
  else if (!isPosted(form)) location.assign(addressOf(form));
  else if (!form.matches("[data-confirm]") || confirm(form.getAttribute("data-confirm"))) post(form, () => allSaved(form));
});

document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-thresholds] button")) addThreshold(target.closest("[data-thresholds]"));
});
document.addEventListener("keydown", ({ key, target }) => {
  if (key === "Enter" && target.matches("[data-thresholds] [type=number]")) {
    addThreshold(target.closest("[data-thresholds]"));
  }
});

/** The address holds the whole state, so going back is loading it again. No answer on its way may land. */
function followAddress() {
  if (location.search === shown) return;
  clearTimeout(typing);
  asking?.abort();
  shown = null;
  location.reload();
}
addEventListener("popstate", followAddress);
addEventListener("pageshow", followAddress);
carryBrief();
