// The replay. Frame n is the game after n moves, and is shown with what was said of the n-th move.

const $ = (id) => document.getElementById(id);
let reel = film.reels[0];
let frame = 0;
let playing = null;

const lastFrame = () => reel.deltas.length - 1;
const triples = (row) => Array.from({ length: row.length / 3 }, (_, at) => row.slice(3 * at, 3 * at + 3));

function spelled(tag, pieces) {
  const element = document.createElement(tag);
  for (const [text, kind] of pieces) {
    const named = { className: `kind k${kind}${text.length > 16 ? " long" : ""}`, textContent: text };
    element.append(kind === null ? text : Object.assign(document.createElement("b"), named));
  }
  return element;
}

function drawMap(pen, letters) {
  const [width, , cell] = reel.screen;
  const columns = Math.ceil(width / cell);
  [...letters].forEach((letter, at) => {
    const warmth = (letter.charCodeAt(0) - 97) / 25;
    const colour = `rgb(${40 + 215 * warmth} ${70 + 60 * warmth} ${230 - 210 * warmth} / ${0.35 + 0.3 * warmth})`;
    if (letter !== " ") drawCell(pen, cell, at % columns, Math.floor(at / columns), colour);
  });
}

// Only the mistakes are stored, so the prediction is what happened with those put back.
function showPrediction(pen, plan) {
  const [wrong, unforeseen, foreseenEvents, realEvents] = (frame && reel.guesses[frame - 1]) || [[], [], "", ""];
  const [now, before] = [thingsAt(reel, frame), thingsAt(reel, Math.max(frame - 1, 0))];
  const cell = reel.screen[2];
  const sized = ([kind, x, y]) => ({ w: cell, h: cell, ...[...before, ...now].find((t) => t.kind === kind), kind, x, y });
  const [imagined, missed] = [wrong, unforeseen].map((row) => triples(row).map(sized));
  const roams = (thing) => frame > 0 && plan.roaming.includes(thing.kind);
  const isMissed = (thing) => missed.some((m) => m.kind === thing.kind && m.x === thing.x && m.y === thing.y);
  const things = now.filter((thing) => !roams(thing) && !isMissed(thing));
  things.push(...imagined, ...before.filter(roams).map((thing) => ({ ...thing, faded: true })));
  const other = penFor($("guess"), [0, 0, ...reel.screen]);
  drawThings(other, things, reel.avatars[frame], reel.facings[frame]);
  drawFrames(other, imagined.map((t) => [t.x, t.y, t.w, t.h]), RED);
  drawFrames(pen, missed.map((t) => [t.x, t.y, t.w, t.h]), RED);
  const remarks = [foreseenEvents && `expected ${foreseenEvents}`, realEvents && `did not expect ${realEvents}`];
  const surprised = frame > 0 && Boolean(reel.guesses[frame - 1]);
  const surprise = `A surprise: ${remarks.filter(Boolean).join("; ") || "something is not where it should be"}`;
  $("verdict").textContent = !frame ? "No move yet" : surprised ? surprise : "As foreseen";
  $("verdict").className = !frame ? "" : surprised ? "lose" : "win";
}

function showMind(pen) {
  const move = Math.max(frame - 1, 0);
  const plan = film.shared[reel.plans[move]] ?? { rules: [], roaming: [] };
  showPrediction(pen, plan);
  $("surprise").disabled = nextSurprise() < 0;
  if (!$("goal")) return;
  $("goal").replaceChildren(plan.goal ? spelled("span", plan.goal) : "These moves were not scout's own.");
  $("reasons").replaceChildren(...plan.rules.map((pieces) => spelled("li", pieces)));
}

const nextSurprise = () => reel.guesses.findIndex((guess, move) => guess && move >= frame);

function show(wanted) {
  frame = Math.max(0, Math.min(wanted, lastFrame()));
  const map = reel.maps && $("map").checked && film.shared[reel.maps[Math.min(frame, lastFrame() - 1)]];
  const pen = drawMoment($("real"), reel, frame);
  if (map) {
    drawMap(pen, map);
    const things = thingsAt(reel, frame).filter((thing) => !film.kinds[thing.kind].ground);
    drawThings(pen, things, reel.avatars[frame], reel.facings[frame]);
  }
  if (reel.plans) showMind(pen);
  $("scrub").value = frame;
  $("state").textContent = film.shared[reel.states[frame]];
  const counter = `${frame.toLocaleString("en")} / ${lastFrame().toLocaleString("en")}`;
  $("move").textContent = frame ? `${counter} · ${film.shared[reel.actions[frame - 1]]}` : counter;
}

function pause() {
  cancelAnimationFrame(playing);
  playing = null;
  $("play").textContent = "Play";
}

function play() {
  if (frame === lastFrame()) show(0);
  let [then, due] = [performance.now(), 0];
  const tick = (now) => {
    [then, due] = [now, due + (Math.min(Math.max(now - then, 0), 250) * $("speed").value * film.rate) / 1000];
    if (due >= 1) show(frame + Math.floor(due));
    due %= 1;
    if (frame === lastFrame()) pause();
    else playing = requestAnimationFrame(tick);
  };
  playing = requestAnimationFrame(tick);
  $("play").textContent = "Pause";
}

function seek(wanted) {
  pause();
  show(wanted);
}

function choose(number, wanted) {
  reel = film.reels[number];
  $("reel").value = number;
  $("scrub").max = lastFrame();
  seek(wanted);
}

function onKey(event) {
  const { top, bottom } = $("player").getBoundingClientRect();
  const inside = $("player").contains(event.target);
  const free = inside ? event.target.tagName !== "SELECT" : !event.target.matches(".scroll") && bottom > 0 && top < innerHeight;
  if (!free || event.altKey || event.ctrlKey || event.metaKey) return;
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (step) seek(frame + step * (event.shiftKey ? 10 : 1));
  else if (inside && (event.key === "Home" || event.key === "End")) seek(event.key === "End" ? lastFrame() : 0);
  else if (inside && event.key === " " && !event.target.matches("button, [type=checkbox]")) $("play").click();
  else return;
  event.preventDefault();
}

if (reel) {
  $("play").onclick = () => (playing === null ? play() : pause());
  $("back").onclick = () => seek(frame - 1);
  $("forth").onclick = () => seek(frame + 1);
  $("scrub").oninput = () => seek(Number($("scrub").value));
  $("reel").onchange = () => choose($("reel").value, 0);
  if (reel.plans) {
    $("map")?.addEventListener("change", () => show(frame));
    $("surprise").onclick = () => seek(nextSurprise() + 1);
  }
  for (const button of document.querySelectorAll(".jump")) {
    button.onclick = () => {
      choose(button.dataset.reel, Number(button.dataset.move));
      $("player").scrollIntoView();
      $("player").focus({ preventScroll: true });
      if (!frame) play();
    };
  }
  addEventListener("keydown", onKey);
  addEventListener("resize", () => show(frame));
  choose(0, 0);
}
document.body.dataset.ready = "true";
