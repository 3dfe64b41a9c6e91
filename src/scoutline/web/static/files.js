// Forms that send one file as the body of a request: a sheet, or a backup.
import { ask, element } from "./talk.js";

async function put(form) {
  const [file] = form.querySelector("[type=file]").files;
  const button = form.querySelector("button");
  const fields = [...new FormData(form)].filter(([, value]) => value);
  form.querySelector("[role=alert]")?.remove();
  button.setAttribute("aria-busy", "true");
  let notice;
  try {
    const query = new URLSearchParams([...fields, ["name", file.name]]);
    const { title, notes } = await ask(`${form.getAttribute("data-put")}?${query}`, { method: "PUT", body: file });
    const reload = Object.assign(element("a", "", "Reload the page"), { href: location.pathname });
    notice = element("p", "notice good", element("span", "", [title, ...notes, ""].join("\n"), reload));
  } catch (error) {
    notice = element("p", "notice bad", error.message);
  }
  form.append(Object.assign(notice, { role: "alert" }));
  button.removeAttribute("aria-busy");
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.matches("[data-put]")) return;
  event.preventDefault();
  if (!form.matches("[data-confirm]") || confirm(form.getAttribute("data-confirm"))) put(form);
});
