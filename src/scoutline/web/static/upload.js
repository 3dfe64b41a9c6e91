// The drop zone: gathers files and folders, sends them, then starts the import.
import { post } from "./forms.js";
import { Problem, ask, complain, element, showProgress } from "./talk.js";

const MOST_LISTED = 6;
const form = document.querySelector("[data-upload]");
const zone = form.querySelector(".drop");
const meter = form.querySelector(".progress");
let chosen = [];

const size = (bytes) => (bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} KB` : `${(bytes / 1e6).toFixed(1)} MB`);

function choose(files) {
  const same = (one, other) => one.name === other.name && one.file.size === other.file.size && one.file.lastModified === other.file.lastModified;
  files = chosen = [...chosen.filter((old) => !files.some((file) => same(old, file))), ...files];
  const lines = files.slice(0, MOST_LISTED).map(({ name, file }) => element("li", "", `${name} `, element("small", "", size(file.size))));
  if (files.length > MOST_LISTED) lines.push(element("li", "muted", `and ${files.length - MOST_LISTED} more`));
  const clear = Object.assign(element("button", "button small", "Clear"), { type: "button", onclick: () => choose((chosen = [])) });
  form.querySelector(".files").replaceChildren(...lines, ...(files.length ? [element("li", "", clear)] : []));
  offerDataset().catch(complain);
}

// A name that the user typed stays.
async function offerDataset() {
  const box = form.elements.dataset, file = chosen[0]?.name;
  const arePrices = () => form.elements.content?.value === "prices";
  const found = file && !arePrices() ? (await ask(`/import/dataset?${new URLSearchParams({ file })}`)).dataset : "";
  // Prices go to a dataset that is already there.
  const dataset = arePrices() ? (box.list.options.length === 1 ? box.list.options[0].value : "") : found;
  if (!box.value || box.value === box.dataset.offered) box.value = box.dataset.offered = dataset;
}
form.addEventListener("change", ({ target }) => target.name === "content" && offerDataset().catch(complain));

async function filesIn(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) return [{ name: entry.fullPath.slice(1), file: await new Promise((...then) => entry.file(...then)) }];
  const reader = entry.createReader();
  const found = [];
  for (let batch; (batch = await new Promise((...then) => reader.readEntries(...then))).length; ) {
    for (const inner of batch) found.push(...(await filesIn(inner)));
  }
  return found;
}

// Unlike fetch, this reports how much has been sent.
function send(upload, { name, file }, onSent) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("PUT", `/uploads/${upload}?${new URLSearchParams({ name })}`);
    request.setRequestHeader("X-Scoutline", "1");
    request.responseType = "json";
    request.upload.onprogress = ({ loaded }) => onSent(loaded);
    request.onload = request.onerror = () => {
      if (request.response?.bytes !== undefined) resolve();
      else reject(new Problem(request.response?.problem ?? `${name} could not be sent.`));
    };
    request.send(file);
  });
}

async function sendAll() {
  const total = chosen.reduce((sum, { file }) => sum + file.size, 0);
  if (!chosen.length) throw new Problem("Choose at least one file.");
  if (total > Number(form.getAttribute("data-limit"))) throw new Problem(`${size(total)} is over the limit. Import it in parts.`);
  const { upload } = await ask("/uploads", { method: "POST" });
  let sent = 0;
  meter.hidden = false;
  try {
    for (const one of chosen) {
      await send(upload, one, (bytes) => showProgress(form, { label: `Sending ${one.name}`, done: sent + bytes, total }));
      sent += one.file.size;
    }
  } finally {
    meter.hidden = true;
  }
  form.elements.upload.value = upload;
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  post(form, sendAll);
});
zone.addEventListener("change", ({ target }) => {
  choose([...target.files].map((file) => ({ name: file.name, file })));
  target.value = "";
});
// The whole page takes a drop: a near miss would otherwise open the file in the browser.
document.addEventListener("dragover", (event) => {
  event.preventDefault();
  zone.classList.add("over");
});
document.addEventListener("dragleave", () => zone.classList.remove("over"));
document.addEventListener("drop", (event) => {
  event.preventDefault();
  zone.classList.remove("over");
  const found = [...event.dataTransfer.items].filter(({ kind }) => kind === "file").map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? filesIn(entry) : [{ name: file.name, file }];
  });
  Promise.all(found).then((lists) => choose(lists.flat()), complain);
});
if (location.hash === "#prices") document.getElementById("prices")?.click();
