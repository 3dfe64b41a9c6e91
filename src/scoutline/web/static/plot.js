// Thousands of players on a canvas, with labels, hover, click-through and arrow keys.
import { ask, complain, showTip } from "./talk.js";

const MOST_LABELS = 36;
const REACH = 18;
const CROWD = 5000;
const style = getComputedStyle(document.documentElement);
const darkScheme = matchMedia("(prefers-color-scheme: dark)");
const colour = (name) => style.getPropertyValue(`--${name}`);
const groupColour = (group) => colour(`group-${((group - 1) % 8) + 1}`);
const figure = (value) => Number(value.toFixed(Math.abs(value) < 10 ? 2 : 1));
const median = (values) => Float64Array.from(values).sort()[values.length >> 1];

function scale(values, start, end) {
  const low = values.reduce((a, b) => Math.min(a, b)), high = values.reduce((a, b) => Math.max(a, b));
  const span = high - low || 1;
  const size = 10 ** Math.floor(Math.log10(span / 6));
  const step = size * [1, 2, 5, 10].find((factor) => size * factor >= span / 6);
  const ticks = [];
  for (let n = Math.ceil(low / step); n * step <= high; n++) ticks.push(Number((n * step).toPrecision(10)));
  return Object.assign((value) => start + ((value - low + span * 0.03) / (span * 1.06)) * (end - start), { ticks });
}

// Neighbouring groups differ in shape as well as colour.
function addMark(path, group, x, y, radius) {
  const corners = [0, 3, 4, 4][(group - 1) % 4];
  const turn = group % 4 ? -Math.PI / 2 : Math.PI / 4;
  if (!corners) {
    path.moveTo(x + radius, y);
    return path.arc(x, y, radius, 0, 2 * Math.PI);
  }
  for (let n = 0; n <= corners; n++) {
    const angle = turn + (2 * Math.PI * n) / corners;
    path[n ? "lineTo" : "moveTo"](x + 1.3 * radius * Math.cos(angle), y + 1.3 * radius * Math.sin(angle));
  }
}

/** Each point is two 16-bit steps within the ranges, then a byte for its group and three for its row in the dataset. */
function unpack({ packed, ranges, named }) {
  const bytes = new DataView(Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0)).buffer);
  return Array.from({ length: bytes.byteLength / 8 }, (_, n) => {
    const [x, y] = ranges.map(([low, high], axis) => low + ((high - low) * bytes.getUint16(8 * n + 2 * axis, true)) / 65535);
    const who = bytes.getUint32(8 * n + 4, true);
    const facts = n < named.player.length ? Object.entries(named).map(([fact, values]) => [fact, values[n]]) : [];
    return { x, y, group: who & 255, row: who >>> 8, ...Object.fromEntries(facts) };
  });
}

class PlayerPlot extends HTMLElement {
  connectedCallback() {
    const { axes, mark, lookup, ...points } = JSON.parse(this.querySelector("script").textContent);
    this.people = unpack(points);
    this.lookup = lookup;
    if (!this.people.length) return;
    this.axes = axes;
    this.marked = this.people.find((player) => player.player_id === mark);
    darkScheme.onchange = () => this.draw();
    this.canvas = this.querySelector("canvas");
    this.watcher = new ResizeObserver(() => this.draw());
    this.watcher.observe(this);
    // The watcher first calls with the next frame, and a key may come before that.
    this.draw();
    const under = ({ offsetX, offsetY }) => this.nearest(offsetX, offsetY, REACH);
    this.canvas.addEventListener("pointermove", (event) => this.point(under(event)));
    this.canvas.addEventListener("click", (event) => this.open(under(event)));
    this.canvas.addEventListener("keydown", (event) => this.press(event));
    for (const name of ["pointerleave", "blur"]) this.canvas.addEventListener(name, () => this.point());
    for (const card of this.closest("[data-region]").querySelectorAll("[data-group]")) {
      for (const name of ["pointerenter", "focus"]) card.addEventListener(name, () => this.draw(+card.dataset.group));
      for (const name of ["pointerleave", "blur"]) card.addEventListener(name, () => this.draw());
    }
  }

  disconnectedCallback() {
    this.watcher?.disconnect();
  }

  draw(only) {
    const { canvas, people, axes } = this;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    if (!width) return;
    [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    const pen = (this.pen = canvas.getContext("2d"));
    pen.scale(devicePixelRatio, devicePixelRatio);
    const frame = { left: axes ? 54 : 4, right: width - 4, top: 4, bottom: height - (axes ? 44 : 4) };
    const x = scale(people.map((player) => player.x), frame.left, frame.right);
    const y = scale(people.map((player) => player.y), frame.bottom, frame.top);
    for (const player of people) [player.left, player.top] = [x(player.x), y(player.y)];
    pen.textBaseline = "middle";
    if (axes) this.drawAxes(x, y, frame);

    const groups = Map.groupBy(people, (player) => player.group);
    const radius = people.length > 800 ? 2.8 : 4;
    // In a crowd, small pale specks show where it is thickest, and are quick to draw.
    const crowded = people.length > CROWD;
    const alpha = crowded ? 0.6 * Math.cbrt(CROWD / people.length) : 0.5;
    for (const [group, members] of groups) {
      pen.fillStyle = groupColour(group);
      pen.globalAlpha = only && group !== only ? alpha / 8 : alpha;
      for (const player of members) {
        if (crowded) {
          pen.fillRect(Math.round(player.left) - 1, Math.round(player.top) - 1, 2, 2);
          continue;
        }
        pen.beginPath();
        addMark(pen, group, player.left, player.top, radius);
        pen.fill();
      }
    }
    pen.globalAlpha = 1;
    this.taken = [];
    if (!axes) for (const [group, members] of groups) this.drawNumber(group, members);
    if (this.marked) this.label(this.marked, frame, true);
    let room = Math.min(MOST_LABELS, Math.round(width / 24));
    for (const player of this.worthNaming(only).slice(0, 150)) if (room > 0 && this.label(player, frame)) room--;
    this.picture = pen.getImageData(0, 0, canvas.width, canvas.height);
  }

  /** On the map the best known, who come first. On a scatter those furthest from the crowd. */
  worthNaming(only) {
    const others = this.people.filter((player) => player.player && player !== this.marked && (!only || player.group === only));
    if (!this.axes) return others;
    const [left, top] = ["left", "top"].map((side) => median(this.people.map((player) => player[side])));
    for (const player of others) player.away = (player.left - left) ** 2 + (player.top - top) ** 2;
    return others.sort((a, b) => b.away - a.away);
  }

  write(text, x, y, align, weight = 400, fill = colour("muted")) {
    Object.assign(this.pen, { font: `${weight} 12px ${getComputedStyle(this).fontFamily}`, textAlign: align, fillStyle: fill });
    this.pen.fillText(text, x, y);
  }

  drawAxes(x, y, { left, right, top, bottom }) {
    const { pen } = this;
    const line = (x1, y1, x2, y2) => pen.stroke(new Path2D(`M${x1} ${y1}L${x2} ${y2}`));
    pen.strokeStyle = colour("faint");
    for (const tick of x.ticks) line(x(tick), top, x(tick), bottom), this.write(tick, x(tick), bottom + 12, "center");
    for (const tick of y.ticks) line(left, y(tick), right, y(tick)), this.write(tick, left - 6, y(tick), "right");
    const [across, up] = ["left", "top"].map((side) => median(this.people.map((player) => player[side])));
    pen.save();
    pen.strokeStyle = colour("muted");
    pen.setLineDash([4, 4]);
    line(across, top, across, bottom);
    line(left, up, right, up);
    this.write(this.axes[0], (left + right) / 2, bottom + 34, "center", 600, colour("ink"));
    pen.rotate(-Math.PI / 2);
    this.write(this.axes[1], -(top + bottom) / 2, 8, "center", 600, colour("ink"));
    pen.restore();
  }

  drawNumber(group, members) {
    const [x, y] = ["left", "top"].map((side) => median(members.map((player) => player[side])));
    this.ring(x, y, 12, groupColour(group), colour("card"));
    this.write(group, x, y + 1, "center", 700, colour("card"));
    this.taken.push({ left: x - 14, right: x + 14, top: y, half: 14 });
  }

  ring(x, y, radius, fill, stroke) {
    const { pen } = this;
    Object.assign(pen, { fillStyle: fill, strokeStyle: stroke, lineWidth: 2 });
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    pen.fill();
    pen.stroke();
  }

  /** Name him, unless the name would lie on another. */
  label(player, frame, marked = false) {
    const { pen } = this;
    const weight = marked ? 700 : 500;
    this.write("", 0, 0, "left", weight);
    const length = pen.measureText(player.player).width;
    const start = player.left + length + 10 > frame.right ? player.left - length - 9 : player.left + 9;
    const box = { left: Math.min(start, player.left) - 6, right: Math.max(start + length, player.left) + 6, top: player.top, half: 10 };
    const clash = (other) => other.left < box.right && box.left < other.right && Math.abs(other.top - box.top) < other.half + box.half;
    if (!marked && this.taken.some(clash)) return false;
    this.taken.push(box);
    this.ring(player.left, player.top, marked ? 7 : 4, marked ? "#ffd23f" : groupColour(player.group), marked ? colour("ink") : colour("card"));
    Object.assign(pen, { strokeStyle: colour("card"), lineWidth: 3.5, lineJoin: "round" });
    pen.strokeText(player.player, start, player.top);
    this.write(player.player, start, player.top, "left", weight, colour("ink"));
    return true;
  }

  nearest(x, y, reach, among = this.people) {
    let found;
    for (const player of among) {
      const distance = Math.hypot(player.left - x, player.top - y);
      if (distance < reach) [found, reach] = [player, distance];
    }
    return found;
  }

  /** The page names only the best known. Anyone else is looked up, once. */
  async identify(player) {
    if (!player.player) Object.assign(player, await (player.asked ??= ask(`${this.lookup}&row=${player.row}`)));
  }

  async point(player) {
    this.pointed = player;
    this.pen.putImageData(this.picture, 0, 0);
    this.canvas.style.cursor = player ? "pointer" : "";
    if (!player) return showTip("");
    this.ring(player.left, player.top, 6, groupColour(player.group), colour("ink"));
    if (!player.player) {
      showTip("");
      // A pointer that only passes over a crowd asks for nobody.
      await new Promise((resume) => setTimeout(resume, 60));
      if (this.pointed === player) await this.identify(player).catch(complain);
      if (this.pointed !== player || !player.player) return;
    }
    const facts = [player.position, player.team, player.age && `age ${player.age}`].filter(Boolean).join(" · ");
    const figures = this.axes ? [`${this.axes[0]}: ${figure(player.x)}`, `${this.axes[1]}: ${figure(player.y)}`] : [`Group ${player.group}`];
    const text = [player.player, facts, ...figures].join("\n");
    const { left, top } = this.canvas.getBoundingClientRect();
    showTip(text, left + player.left, top + player.top);
    if (this.canvas.matches(":focus-visible")) this.querySelector("p").textContent = text;
  }

  async open(player) {
    if (player) await this.identify(player).catch(complain);
    if (player?.player) location.assign(`${this.dataset.link}?${new URLSearchParams({ player: player.player_id, season: player.season })}`);
  }

  press(event) {
    if (event.key === "Enter") return this.open(this.pointed);
    const way = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    if (!way) return;
    event.preventDefault();
    const from = this.pointed;
    if (!from) return this.point(this.marked ?? this.people[0]);
    const ahead = this.people.filter((player) => (player.left - from.left) * way[0] + (player.top - from.top) * way[1] > 0);
    this.point(this.nearest(from.left, from.top, Infinity, ahead) ?? from);
  }
}

customElements.define("player-plot", PlayerPlot);
