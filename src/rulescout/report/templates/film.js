// Unpacking the episodes that film.py stored, and drawing a moment of one.

const stored = Uint8Array.from(atob(document.getElementById("film").textContent), (c) => c.charCodeAt(0));
const film = await new Response(new Blob([stored]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
const load = (src) => new Promise((done) => {
  const image = new Image();
  image.onload = image.onerror = () => done(image);
  image.src = src;
});
const pictures = await Promise.all(film.kinds.map((kind) => Promise.all(kind.urls.map(load))));

const KEPT_EVERY = 64;
const RED = "#ff4d55";

function advance(things, [gone, moved, come]) {
  for (const id of gone) things.delete(id);
  for (let at = 0, id = 0; at < moved.length; at += 3) {
    const thing = things.get((id += moved[at]));
    if (thing) things.set(id, { ...thing, x: thing.x + moved[at + 1], y: thing.y + moved[at + 2] });
  }
  for (let at = 0; at < come.length; at += 6) {
    const [id, kind, x, y, w, h] = come.slice(at, at + 6);
    things.set(id, { id, kind, x, y, w, h });
  }
}

// The objects after so many moves. Some frames are kept, so that scrubbing never starts from the beginning.
function thingsAt(reel, frame) {
  reel.kept ??= [new Map()];
  const nearest = Math.min(Math.floor(frame / KEPT_EVERY), reel.kept.length - 1);
  const things = new Map(reel.kept[nearest]);
  for (let at = nearest * KEPT_EVERY; at <= frame; at++) {
    if (at === reel.kept.length * KEPT_EVERY) reel.kept.push(new Map(things));
    advance(things, reel.deltas[at]);
  }
  return [...things.values()];
}

// Clears a canvas and sets it to show a rectangle of the game. Returns a pen that takes the game's pixels.
function penFor(canvas, [left, top, width, height]) {
  const wanted = (canvas.clientWidth || 480) * devicePixelRatio;
  const scale = Math.min(wanted / width, 1600 / height);
  const size = [width, height].map((side) => Math.max(1, Math.round(side * scale)));
  if (canvas.width !== size[0] || canvas.height !== size[1]) [canvas.width, canvas.height] = size;
  const context = canvas.getContext("2d");
  context.clearRect(0, 0, ...size);
  // Whole pixels, or seams would show between tiles.
  const box = (x, y, w, h) => {
    const [x0, y0] = [Math.round((x - left) * scale), Math.round((y - top) * scale)];
    return [x0, y0, Math.round((x + w - left) * scale) - x0 || 1, Math.round((y + h - top) * scale) - y0 || 1];
  };
  return { context, box };
}

function drawThings({ context, box }, things, avatar, facing) {
  const layer = (thing) => (thing.id === avatar ? 2 : film.kinds[thing.kind].ground ? 0 : 1);
  for (const thing of things.sort((a, b) => layer(a) - layer(b))) {
    const own = pictures[thing.kind];
    context.globalAlpha = thing.faded ? 0.4 : 1;
    context.imageSmoothingEnabled = !film.kinds[thing.kind].real;
    context.drawImage(own[facing] ?? own[0], ...box(thing.x, thing.y, thing.w, thing.h));
  }
  context.globalAlpha = 1;
}

function drawFrames({ context, box }, boxes, colour) {
  context.strokeStyle = colour;
  context.lineWidth = 2 * devicePixelRatio;
  for (const one of boxes) context.strokeRect(...box(...one));
}

function drawCell({ context, box }, cell, column, row, colour) {
  const place = box(column * cell, row * cell, cell, cell);
  context.fillStyle = colour;
  context.fillRect(...place);
  return place;
}

function drawMoment(canvas, reel, frame, view = [0, 0, ...reel.screen]) {
  const pen = penFor(canvas, view);
  drawThings(pen, thingsAt(reel, frame), reel.avatars[frame], reel.facings[frame]);
  return pen;
}

// A level, with a count on each cell where players died.
function drawStill(canvas) {
  const clip = film.clips[canvas.dataset.still];
  const pen = drawMoment(canvas, clip, 0);
  const most = Math.max(...clip.deaths.map((death) => death[2]));
  for (const [column, row, count] of clip.deaths) {
    const [x, y, w, h] = drawCell(pen, clip.screen[2], column, row, `rgb(255 50 60 / ${0.3 + (0.55 * count) / most})`);
    Object.assign(pen.context, { fillStyle: "#fff", textAlign: "center", textBaseline: "middle" });
    pen.context.font = `600 ${h * 0.55}px system-ui, sans-serif`;
    pen.context.fillText(count, x + w / 2, y + h * 0.54);
  }
}

// One move, before and after, close up on what a rule is about.
function drawExhibit(figure) {
  const clip = film.clips[figure.dataset.clip];
  const [width, height, cell] = clip.screen;
  const [x, y] = clip.marks[0] ?? [0, 0];
  const [w, h] = clip.marks.length ? [Math.min(width, 9 * cell), Math.min(height, 7 * cell)] : [width, height];
  const within = (middle, side, whole) => Math.max(0, Math.min(whole - side, middle + (cell - side) / 2));
  figure.querySelectorAll("canvas").forEach((canvas, frame) => {
    drawFrames(drawMoment(canvas, clip, frame, [within(x, w, width), within(y, h, height), w, h]), clip.marks, "#fff");
    canvas.nextElementSibling.textContent = `${frame ? "After" : "Before"}: ${film.shared[clip.states[frame]]}`;
  });
}

document.querySelectorAll("[data-still]").forEach(drawStill);
for (const rule of document.querySelectorAll(".rules details")) {
  const draw = () => rule.open && rule.querySelectorAll(".exhibit").forEach(drawExhibit);
  rule.addEventListener("toggle", draw);
  draw();
}
