// Forms that send one file as the body of a request: a sheet, which is previewed first, or a backup.
import { ask, element, goOn, myName } from "./talk.js";

const MOST_ROWS = 300;
const sentence = (key) => key[0].toUpperCase() + key.slice(1).replaceAll("_", " ");

function table([title, rows]) {
  const line = (tag, cells) => element("tr", "", ...cells.map((text) => element(tag, "", text ?? "")));
  const body = rows.slice(0, MOST_ROWS).map((row) => line("td", Object.values(row)));
  const head = element("thead", "", line("th", Object.keys(rows[0]).map(sentence)));
  const more = rows.length > MOST_ROWS ? `: the first ${MOST_ROWS} of ${rows.length}` : "";
  const box = Object.assign(element("div", "scroll", element("table", "dense", head, element("tbody", "", ...body))), { tabIndex: 0 });
  return element("div", "stack", element("h3", "", title + more), box);
}

async function put(form, button, preview) {
  const [file] = form.querySelector("[type=file]").files;
  const query = new URLSearchParams([...[...new FormData(form)].filter(([, value]) => value), ["name", file.name]]);
  if (myName() && form.matches("[data-preview]")) query.set("author", myName());
  if (preview) query.set("dry_run", "true");
  if (button.hasAttribute("aria-busy")) return;
  button.setAttribute("aria-busy", "true");
  let shown;
  try {
    const { title, notes, details, change } = await ask(`${form.getAttribute("data-put")}?${query}`, { method: "PUT", body: file });
    if (change) return goOn({ go: location.pathname, done: title, change });
    const apply = Object.assign(element("button", "button primary", "Make these changes"), { type: "button", onclick: () => put(form, apply, false) });
    const last = preview ? (details.Changes ? apply : "") : Object.assign(element("a", "", "Reload the page"), { href: location.pathname });
    shown = element("div", "stack preview", element("p", "notice plain", [title, ...notes].join("\n")), ...Object.entries(details).map(table), element("div", "", last));
  } catch (error) {
    shown = element("p", "notice bad", error.message);
  }
  form.querySelector("[role=alert]")?.remove();
  form.append(Object.assign(shown, { role: "alert" }));
  button.removeAttribute("aria-busy");
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.matches("[data-put]")) return;
  event.preventDefault();
  if (form.matches("[data-confirm]") && !confirm(form.getAttribute("data-confirm"))) return;
  put(form, form.querySelector("button"), form.matches("[data-preview]"));
});
// A preview is of one file, read in one way.
document.addEventListener("input", ({ target }) => target.form?.querySelector(".preview")?.remove());
