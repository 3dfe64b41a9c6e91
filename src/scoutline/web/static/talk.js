// Asking the server, and telling the user.

/** A mistake that the user can put right. */
export class Problem extends Error {}

const POLL_MILLISECONDS = 350;
let toastTimer;

export function toast(text, { bad = false, stay = bad } = {}) {
  const box = document.getElementById("toast");
  box.textContent = text;
  box.className = bad ? "bad" : "";
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => toast(""), stay ? 12000 : 2000);
  if (!text) clearTimeout(toastTimer);
}

export function complain(error) {
  if (error.name === "AbortError") return;
  const text = error instanceof Problem ? error.message : "Scoutline does not answer. Is it still running?";
  toast(text, { bad: true });
}

/** Fetch, waiting out background work. JSON comes back parsed, and anything else as the response. */
export async function ask(address, { onProgress, ...options } = {}) {
  for (;;) {
    const response = await fetch(address, { ...options, headers: { "X-Scoutline": "1" } });
    if (response.status === 401) throw new Problem("You are signed out. Reload the page to sign in.");
    if (!response.headers.get("content-type")?.includes("json")) {
      if (!response.ok) throw new Problem(await response.text());
      return response;
    }
    const body = await response.json();
    if (body.problem) throw Object.assign(new Problem(body.problem), { field: body.field, clash: body.clash, refused: response.ok });
    if (!response.ok) throw new Problem(body.error);
    if (response.status !== 202) return body;
    onProgress?.(body);
    await new Promise((resume) => setTimeout(resume, POLL_MILLISECONDS));
  }
}

// Without accounts. Someone may type in another scout's report, so the two names are kept apart.
export const AUTHOR = "scoutline-author", SCOUT = "scoutline-scout";
export const myName = () => localStorage.getItem(AUTHOR) || localStorage.getItem(SCOUT);
const DONE = "scoutline-done";

/** Post an action's fields. If a colleague has changed the same one, the user says whose stays. */
export async function act(address, body) {
  const author = myName();
  if (author && address.startsWith("/do/") && !body.has("author")) body.set("author", author);
  try {
    const reply = await ask(address, { method: "POST", body });
    if (!reply.question) return reply;
    if (!confirm(reply.question)) throw new Problem("Nothing was changed.");
    body.set("confirmed", "true");
    return await ask(address, { method: "POST", body });
  } catch (error) {
    if (!error.clash) throw error;
    if (!confirm(`${error.clash}\n\nPut yours in its place?`)) throw new Problem(`Nothing was saved. ${error.clash}`);
    body.set("overwrite", "true");
    return ask(address, { method: "POST", body });
  }
}

/** Go where the server says. The next page tells what was done, and offers to undo it. */
export function goOn({ go, done, change }) {
  if (done) sessionStorage.setItem(DONE, JSON.stringify({ done, change }));
  const samePage = new URL(go, location).href.split("#")[0] === location.href.split("#")[0] && go.includes("#");
  location.assign(go);
  if (samePage) location.reload();
}

export function showDone() {
  const { done, change } = JSON.parse(sessionStorage.getItem(DONE)) ?? {};
  sessionStorage.removeItem(DONE);
  if (!done) return;
  toast(done, { stay: true });
  if (!change) return;
  // The page that is open may be about the very thing that the undo takes away.
  const then = location.pathname.startsWith("/d/") ? location.pathname + location.search : `/${location.pathname.split("/")[1]}`;
  const undo = () => act("/do/history/undo", new URLSearchParams({ number: change, then })).then(goOn, complain);
  const label = done.startsWith("The change is undone") ? "Redo" : "Undo";
  document.getElementById("toast").append(Object.assign(element("button", "button small", label), { onclick: undo }));
}

export function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

export function showProgress(box, { title, label, done, total }) {
  const bar = box.querySelector("progress");
  if (done < total) bar.value = done / total;
  else bar.removeAttribute("value");
  box.querySelector(".progress p").textContent = label || title;
}

export function showTip(text, x, y) {
  const tip = document.getElementById("tip");
  tip.hidden = !text;
  if (!text) return;
  tip.textContent = text;
  tip.style.left = "0";
  tip.style.left = `${Math.max(4, Math.min(x + 12, innerWidth - tip.offsetWidth - 20))}px`;
  tip.style.top = `${y + tip.offsetHeight + 24 > innerHeight ? y - tip.offsetHeight - 10 : y + 16}px`;
}
