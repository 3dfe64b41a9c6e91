// A shortlist's notes and removals. A note stays in this browser until the server has said that it has it.
import { AUTHOR, Problem, act, ask, complain, myName, toast } from "./talk.js";

// Kept apart for each account, so that nobody sends a colleague's note.
const PREFIX = `scoutline-note:${encodeURIComponent(document.querySelector("main").dataset.user)}:`;
const TYPING_MILLISECONDS = 600;
const RETRY_MILLISECONDS = 3000;
const author = document.getElementById("author");
const boxes = [...document.querySelectorAll("[data-note]")];
let sending = Promise.resolve(), timer;

const waiting = () => Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));

function mark(token, text, bad) {
  const status = boxes.find((form) => form.elements.token.value === token)?.querySelector("[role=status]");
  if (status) Object.assign(status, { textContent: text, className: bad ? "unsaved" : "" });
}

async function sendAll() {
  for (const key of waiting()) {
    const kept = localStorage.getItem(key);
    if (!kept) continue;
    const { entry, token, text, author } = JSON.parse(kept), note = { entry, token, text, author };
    try {
      await ask("/do/shortlists/keep_draft", { method: "POST", body: new URLSearchParams(note), keepalive: true });
      if (localStorage.getItem(key) !== kept) continue;
      localStorage.removeItem(key);
      mark(note.token, "Saved");
    } catch (error) {
      mark(note.token, `Not saved. ${error instanceof Problem ? error.message : "It is kept here, and sent when Scoutline answers."}`, true);
      // A refusal would only be repeated. It is tried again when a page is next opened.
      if (!(error instanceof Problem)) sendSoon(RETRY_MILLISECONDS);
    }
  }
}

/** One round of sending follows another, so that an older text cannot land last. */
export function notesSaved() {
  return (sending = sending.then(sendAll));
}

function sendSoon(wait) {
  clearTimeout(timer);
  timer = setTimeout(notesSaved, wait);
}

function grow(box) {
  if (box.scrollHeight > box.clientHeight) box.style.height = `${box.scrollHeight + box.offsetHeight - box.clientHeight}px`;
}
const growAll = () => document.querySelectorAll("textarea").forEach(grow);

function setRemoved(entry, removed) {
  entry.style.minHeight = `${entry.offsetHeight}px`;
  entry.classList.toggle("removed", removed);
}

function keep(form) {
  form.elements.token.value ||= crypto.getRandomValues(new BigUint64Array(1))[0].toString(16);
  const note = { ...Object.fromEntries(new FormData(form)), author: author?.value ?? "" };
  localStorage.setItem(PREFIX + note.token, JSON.stringify(note));
  mark(note.token, "Not saved yet");
  sendSoon(TYPING_MILLISECONDS);
}

// Typing into an empty box starts a new note, even on a page that Back has brought out of the cache.
document.addEventListener("beforeinput", ({ target }) => {
  if (target.form?.matches("[data-note]") && !target.value) target.form.elements.token.value = "";
});
document.addEventListener("input", ({ target }) => {
  if (target.matches("textarea")) grow(target);
  if (target.form?.matches("[data-note]")) keep(target.form);
  if (target !== author) return;
  localStorage.setItem(AUTHOR, author.value);
  boxes.filter((form) => form.elements.text.value).forEach(keep);
});
document.addEventListener("focusout", notesSaved);
addEventListener("pagehide", notesSaved);

// The row keeps its place, so that a second click cannot fall on the next player.
document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-remove], [data-restore]");
  if (!button || button.hasAttribute("aria-busy")) return;
  const entry = button.closest(".entry");
  button.setAttribute("aria-busy", "true");
  try {
    const body = new URLSearchParams({ name: entry.closest("[data-list]").dataset.list, player: entry.dataset.entry });
    await act(`/do/shortlists/${"remove" in button.dataset ? "remove" : "restore"}`, body);
    setRemoved(entry, "remove" in button.dataset);
  } catch (error) {
    complain(error);
  }
  button.removeAttribute("aria-busy");
});

if (author) author.value = myName() ?? author.value;
for (const key of waiting()) {
  const note = JSON.parse(localStorage.getItem(key));
  const form = boxes.find((box) => box.elements.entry.value === note.entry && !box.elements.text.value);
  if (!form) continue;
  form.elements.token.value = note.token;
  form.elements.text.value = note.text;
  document.querySelector(`[data-token="${note.token}"]`)?.remove();
  mark(note.token, "Not saved yet", true);
}
growAll();
document.addEventListener("toggle", growAll, true);
if (waiting().length) notesSaved().then(() => waiting().length || toast("Your unsent notes are now saved"));
