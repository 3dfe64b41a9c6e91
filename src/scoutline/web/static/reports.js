// A report stays in this browser, as a draft and then in an outbox, until the server has said that it has it.
import { AUTHOR, Problem, SCOUT, ask, element, toast } from "./talk.js";

// Kept apart for each account, so that nobody sends a colleague's report from a shared phone.
const OWNER = encodeURIComponent(document.querySelector("main").dataset.user);
const DRAFT = `scoutline-draft:${OWNER}:`, OUTBOX = `scoutline-report:${OWNER}:`;
const RETRY_MILLISECONDS = 5000, PATIENCE_MILLISECONDS = 15000;
const THEN = "/reports/on?player={player_id}&dataset={dataset}";
const form = document.querySelector("[data-report]");
const subject = form?.getAttribute("data-report");
const draftKey = DRAFT + subject;
const outbox = Object.assign(element("div", "stack"), { id: "outbox", role: "status" });
let sending = Promise.resolve(), timer;

const writtenAt = (key) => JSON.parse(localStorage.getItem(key))?.written ?? 0;
const waiting = () => Object.keys(localStorage).filter((key) => key.startsWith(OUTBOX)).sort((a, b) => writtenAt(a) - writtenAt(b));
const typed = () => Object.fromEntries(new FormData(form));

function fill(report) {
  for (const [name, value] of Object.entries(report)) if (form.elements[name]) form.elements[name].value = value;
}

function blank() {
  form.reset();
  form.elements.player_id.value = subject;
  // The server's day may not be the day at the ground.
  fill({ date: new Date().toLocaleDateString("sv") });
  const author = localStorage.getItem(SCOUT) ?? localStorage.getItem(AUTHOR);
  if (author) fill({ author });
}

/** A report that was refused goes back into a form, to be mended. */
function mend(key, report) {
  const draft = `${DRAFT}${report.page}`;
  if (localStorage.getItem(draft) && !confirm("Replace the report that you have begun?")) return;
  localStorage.setItem(draft, JSON.stringify(report.fields));
  localStorage.removeItem(key);
  location.assign(report.from);
}

function showWaiting(key, report, error) {
  const why = error instanceof Problem ? error.message : "It is kept on this device, and sent when Scoutline answers.";
  const notice = element("p", "notice row spread", `Your report on ${report.fields.player} is not sent yet. ${why}`);
  if (error.refused) notice.append(Object.assign(element("button", "button small", "Correct it"), { onclick: () => mend(key, report) }));
  return notice;
}

/** Resolves to where each report that was sent can be read. */
async function sendAll() {
  const sent = new Map(), notices = [];
  for (const key of waiting()) {
    const report = JSON.parse(localStorage.getItem(key));
    if (!report) continue;
    try {
      const body = new URLSearchParams({ ...report.fields, token: key.slice(OUTBOX.length), written: report.written ?? 0, then: THEN });
      const { go } = await ask("/do/reports/send", { method: "POST", body, signal: AbortSignal.timeout(PATIENCE_MILLISECONDS) });
      // A stadium's network may answer with a page of its own.
      if (!go) throw new Error("Somebody else answered.");
      localStorage.removeItem(key);
      sent.set(key, go);
      toast(`Your report on ${report.fields.player} is filed`, { stay: true });
    } catch (error) {
      notices.push(showWaiting(key, report, error));
      clearTimeout(timer);
      timer = setTimeout(send, RETRY_MILLISECONDS);
    }
  }
  outbox.replaceChildren(...notices);
  return sent;
}

const send = () => (sending = sending.then(sendAll));

async function file(event) {
  event.preventDefault();
  const fields = typed();
  if (!fields.player.trim()) return toast("Give the player's name.", { bad: true });
  if (!(fields.text.trim() || fields.grade || fields.recommendation)) return toast("Give a text, a grade or a recommendation.", { bad: true });
  const key = OUTBOX + crypto.getRandomValues(new BigUint64Array(1))[0].toString(16);
  localStorage.setItem(key, JSON.stringify({ fields, written: Date.now() / 1000, page: subject, from: location.href }));
  localStorage.removeItem(draftKey);
  blank();
  // He may go on to another player of the same match.
  fill({ match: fields.match, date: fields.date, player: "", player_id: "", team: "" });
  toast("Sending…", { stay: true });
  const address = (await send()).get(key);
  if (!address) toast("");
  if (address && !localStorage.getItem(draftKey)) location.assign(address);
  else outbox.scrollIntoView({ block: "nearest" });
}

document.querySelector("main").prepend(outbox);
if (form) {
  const keep = () => {
    localStorage.setItem(draftKey, JSON.stringify(typed()));
    // What the board says is about the man whom the page was opened for.
    form.querySelector(".target-note")?.toggleAttribute("hidden", form.elements.player_id.value !== subject);
  };
  blank();
  fill(JSON.parse(localStorage.getItem(draftKey)) ?? {});
  form.addEventListener("input", ({ target }) => {
    if (target.name === "player" && form.elements.player_id.value) fill({ player_id: "", team: "" });
    if (target.name === "author") localStorage.setItem(SCOUT, target.value);
    keep();
  });
  form.addEventListener("chosen", ({ detail: him }) => {
    fill({ player_id: him.player_id, team: him.team ?? "" });
    keep();
  });
  form.addEventListener("submit", file);
}
addEventListener("online", send);
send();
