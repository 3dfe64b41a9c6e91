// What every page does: parts that load later, downloads, menus and tips.
import "./files.js";
import { addressOf, allSaved, withBrief } from "./forms.js";
import { attachPicker } from "./picker.js";
import "./reports.js";
import { Problem, ask, complain, element, showDone, showProgress, showTip, toast } from "./talk.js";

// Text in a picture stays the same size, however wide the picture is drawn.
const pictures = new ResizeObserver((changes) => {
  for (const { target: svg } of changes) {
    if (svg.clientWidth) svg.style.setProperty("--shrink", svg.viewBox.baseVal.width / svg.clientWidth);
  }
});

function watchPictures() {
  for (const svg of document.querySelectorAll("svg:has(text)")) pictures.observe(svg);
}

async function load(box) {
  const address = box.dataset.load;
  if (box.dataset.asked || box.closest("details:not([open])")) return;
  box.dataset.asked = "yes";
  const waiting = element("div", "progress", element("progress", ""), element("p", ""));
  const onProgress = (job) => {
    if (!waiting.isConnected) box.replaceChildren(waiting);
    showProgress(box, job);
  };
  try {
    box.innerHTML = await (await ask(address, { onProgress })).text();
    watchPictures();
  } catch (error) {
    const text = error instanceof Problem ? error.message : "This part could not be loaded. Reload the page.";
    box.replaceChildren(element("p", "notice plain", text));
  }
}

function loadAll() {
  watchPictures();
  document.querySelectorAll("[data-load]").forEach(load);
}

async function download(link, address) {
  link.setAttribute("aria-busy", "true");
  toast("Preparing the file…", { stay: true });
  try {
    await allSaved();
    const response = await ask(withBrief(link, address));
    const name = decodeURIComponent(response.headers.get("content-disposition").split("''")[1]);
    const href = URL.createObjectURL(await response.blob());
    Object.assign(element("a", ""), { href, download: name }).click();
    toast(`Downloaded ${name}`);
  } catch (error) {
    complain(error);
  }
  link.removeAttribute("aria-busy");
}

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(except);
}

document.addEventListener("click", (event) => {
  closeMenus(event.target);
  const link = event.target.closest("[data-download]");
  if (!link) return;
  event.preventDefault();
  if (!link.hasAttribute("aria-busy")) download(link, link.href);
});
document.addEventListener("submit", (event) => {
  if (!event.target.matches("[data-download-form]")) return;
  event.preventDefault();
  download(event.target.querySelector("button"), addressOf(event.target));
});
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") {
    event.target.closest(".menu[open]")?.querySelector("summary").focus();
    closeMenus(null);
  }
  if (event.key === "/" && !event.target.matches("input, textarea, select")) {
    event.preventDefault();
    document.getElementById("find")?.focus();
  }
});
// A finger does not hover, so a tap shows the tip too.
for (const name of ["pointermove", "pointerdown"]) {
  document.addEventListener(name, ({ target, clientX, clientY }) => {
    if (!target.matches?.("canvas")) showTip(target.closest?.("[data-tip]")?.dataset.tip, clientX, clientY);
  });
}
document.addEventListener("toggle", ({ target }) => {
  loadAll();
  if (target.matches(".menu[open]")) target.querySelector("input:not([type=hidden])")?.select();
}, true);
document.addEventListener("swapped", loadAll);
addEventListener("scroll", () => document.activeElement.matches("canvas") || showTip(""), { passive: true });

const attached = new WeakSet();
function attachPickers() {
  for (const box of document.querySelectorAll("[data-picker]")) {
    if (!attached.has(box)) attachPicker(box);
    attached.add(box);
  }
}
attachPickers();
document.addEventListener("swapped", attachPickers);
if (matchMedia("(max-width: 760px)").matches) {
  for (const panel of document.querySelectorAll("[data-fold-on-phone]")) panel.open = false;
}
loadAll();
// By then the page's other scripts have run too.
addEventListener("DOMContentLoaded", () => document.body.removeAttribute("data-starting"));

const working = document.querySelector("[data-reload-when-ready]");
// A waiting page leaves what was done, and its Undo, to the page that it waits for.
if (!working) showDone();
else {
  ask(location.href, { onProgress: (job) => showProgress(working, job) }).then(
    () => location.reload(),
    (error) => {
      if (!(error instanceof Problem)) {
        const text = "Start it again, and reload this page. An import happens whole or not at all, so look on the Import page for what came in.";
        const again = Object.assign(element("button", "button", "Reload"), { onclick: () => location.reload() });
        return working.replaceChildren(element("h1", "", "Scoutline has stopped answering"), element("p", "message", text), again);
      }
      const back = Object.assign(element("a", "button", "Back to the start"), { href: "/" });
      working.replaceChildren(element("h1", "", "That did not work"), element("p", "message", error.message), back);
    },
  );
}
