// Timelines that share one view. analysis/src/timeline.h describes their data. A frame costs what
// its pixels and the kept calls do, however long the run was.

const COMPUTING = { name: "computing", colour: [226, 229, 232] };
const CLASSES = [
  { name: "point to point", colour: [0, 114, 178] },
  { name: "collective", colour: [230, 159, 0] },
  { name: "one-sided", colour: [0, 158, 115] },
  { name: "other calls", colour: [204, 121, 167] },
];
const PATH_COLOUR = "#b0120a";
const LEVELS = 64;
const SHORTEST_VIEW_S = 1e-8;

async function unpackPanel(panel, classOfCall) {
  const planes = new Uint8Array(await inflate(panel.calls));
  const count = planes.length / 10;
  const field = (i, first, size) => {
    let value = 0;
    for (let plane = first + size - 1; plane >= first; plane--) value = value * 256 + planes[plane * count + i];
    return value;
  };
  const [fromS, toS] = panel.window_s;
  const [starts, ends] = [new Float64Array(count), new Float64Array(count)];
  const numbers = new Uint16Array(count);
  const firsts = [0];
  for (const calls of panel.counts) {
    const first = firsts.at(-1);
    for (let i = first, tick = 0; i < first + calls; i++) {
      starts[i] = fromS + ((tick += field(i, 0, 4)) / 2 ** 31) * (toS - fromS);
      ends[i] = fromS + ((tick += field(i, 4, 4)) / 2 ** 31) * (toS - fromS);
      numbers[i] = field(i, 8, 2);
    }
    firsts.push(first + calls);
  }
  const cells = new Uint8Array(await inflate(panel.cells));
  const classes = Uint8Array.from(numbers, (number) => classOfCall[number]);
  const ranksPerRow = Math.ceil(panel.counts.length / Math.max(panel.shape[0], 1));
  return { ...panel, fromS, toS, starts, ends, numbers, classes, firsts, cells, ranksPerRow };
}

// The rank's first call that ends after that time.
function callAfter(panel, rank, timeS) {
  let [low, high] = [panel.firsts[rank], panel.firsts[rank + 1]];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (panel.ends[middle] > timeS) high = middle;
    else low = middle + 1;
  }
  return low;
}

// Adds to `sums` the part of each pixel that each class covers in the rank's row.
function addRank(sums, panel, rank, view) {
  const width = sums.length / CLASSES.length;
  const scale = width / (view.toS - view.fromS);
  const cover = (fromS, toS, kind, weight) => {
    const from = Math.max((fromS - view.fromS) * scale, 0);
    const to = Math.min((toS - view.fromS) * scale, width);
    for (let x = Math.floor(from); x < to; x++) {
      sums[x * CLASSES.length + kind] += weight * (Math.min(to, x + 1) - Math.max(from, x));
    }
  };
  const end = panel.firsts[rank + 1];
  for (let i = callAfter(panel, rank, view.fromS); i < end && panel.starts[i] < view.toS; i++) {
    cover(panel.starts[i], panel.ends[i], panel.classes[i], 1);
  }
  const columns = panel.shape[1];
  const cellS = panel.span_s / columns;
  const row = Math.floor(rank / panel.ranksPerRow) * columns;
  for (let i = Math.floor(view.fromS / cellS); i < columns && i * cellS < view.toS; i++) {
    const cell = panel.cells[row + i];
    const weight = (cell % LEVELS) / (LEVELS - 1);
    const fromS = i * cellS;
    const toS = fromS + cellS;
    if (weight === 0) continue;
    if (fromS < panel.fromS) cover(fromS, Math.min(toS, panel.fromS), cell >> 6, weight);
    if (toS > panel.toS) cover(Math.max(fromS, panel.toS), toS, cell >> 6, weight);
  }
}

// A pixel mixes the colours of all that it covers.
function panelImage(panel, view, width, mostRows) {
  const ranks = view.toRank - view.fromRank;
  const image = new ImageData(width, Math.min(ranks, mostRows));
  const sums = new Float32Array(width * CLASSES.length);
  const endX = ((panel.span_s - view.fromS) / (view.toS - view.fromS)) * width;
  const steps = Float32Array.from(CLASSES.flatMap(({ colour }) => colour.map((value, i) => value - COMPUTING.colour[i])));
  const pixels = image.data;
  for (let y = 0; y < image.height; y++) {
    const [first, next] = [y, y + 1].map((row) => Math.floor((row * ranks) / image.height));
    sums.fill(0);
    for (let rank = first; rank < next; rank++) addRank(sums, panel, view.fromRank + rank, view);
    for (let x = 0; x < width && x < endX; x++) {
      const at = 4 * (y * width + x);
      for (let channel = 0; channel < 3; channel++) {
        let change = 0;
        for (let kind = 0; kind < CLASSES.length; kind++) change += sums[x * CLASSES.length + kind] * steps[3 * kind + channel];
        pixels[at + channel] = COMPUTING.colour[channel] + change / (next - first);
      }
      pixels[at + 3] = 255;
    }
  }
  return image;
}

// The legs are joined only where one follows the other, since a long path is thinned out.
function drawPath(pen, legs, xOf, yOf, view) {
  let shown = 0;
  pen.beginPath();
  for (let i = 0; i < legs.length; i += 4) {
    const [rank, fromS, landedS, toS] = [legs[i], legs[i + 1], legs[i + 2], legs[i + 3]];
    if (toS < view.fromS || fromS > view.toS) continue;
    shown++;
    const isJoined = i > 0 && Math.abs(legs[i - 1] - fromS) <= 1e-10 * fromS;
    pen.moveTo(xOf(isJoined ? fromS : landedS), yOf((isJoined ? legs[i - 4] : rank) + 0.5));
    pen.lineTo(xOf(landedS), yOf(rank + 0.5));
    pen.lineTo(xOf(toS), yOf(rank + 0.5));
  }
  // Many legs would hide the calls.
  const width = clamp(600 / shown, 0.5, 2);
  for (const [colour, factor] of [["#fff", 2], [PATH_COLOUR, 1]]) {
    pen.strokeStyle = colour;
    pen.lineWidth = factor * width;
    pen.stroke();
  }
}

function drawPanel(panel, view, legs) {
  const { area, canvas } = panel;
  area.width = Math.max(canvas.clientWidth - area.left - 6, 50);
  const pen = penFor(canvas, area.top + area.height + 24);
  const xOf = (timeS) => area.left + ((timeS - view.fromS) / (view.toS - view.fromS)) * area.width;
  const yOf = (rank) => area.top + ((rank - view.fromRank) / (view.toRank - view.fromRank)) * area.height;
  drawImage(pen, panelImage(panel, view, area.width, area.height), area);
  for (const rank of ticks(view.fromRank, view.toRank - 1, area.height / 20, 1).values) {
    label(pen, rank, area.left - 5, yOf(rank + 0.5), "right");
  }
  uprightLabel(pen, "rank", 8, area.top + area.height / 2);
  const times = ticks(view.fromS, view.toS, area.width / 100);
  for (const timeS of times.values) {
    const text = formatted(timeS, "s", times.step);
    const x = Math.min(xOf(timeS), canvas.clientWidth - pen.measureText(text).width / 2);
    label(pen, text, x, area.top + area.height + 15);
    pen.fillRect(xOf(timeS) - 0.5, area.top + area.height, 1, 5);
  }
  pen.beginPath();
  pen.rect(area.left, area.top, area.width, area.height);
  pen.clip();
  pen.fillStyle = "#fff";
  if (yOf(1) - yOf(0) >= 8) {
    for (let rank = view.fromRank + 1; rank < view.toRank; rank++) pen.fillRect(area.left, Math.round(yOf(rank)), area.width, 1);
  }
  drawPath(pen, legs, xOf, yOf, view);
  if (panel.box) {
    const [from, to] = panel.box;
    pen.fillStyle = "#0003";
    pen.fillRect(area.left + from.x * area.width, area.top + from.y * area.height, (to.x - from.x) * area.width, (to.y - from.y) * area.height);
  }
}

function describePlace(panel, data, rank, timeS) {
  const who = `rank ${rank} on ${data.hosts[data.nodes[rank]]}`;
  if (timeS > panel.span_s) return "";
  if (timeS < panel.fromS || timeS > panel.toS) {
    const column = Math.floor((timeS / panel.span_s) * panel.shape[1]);
    const cell = panel.cells[Math.floor(rank / panel.ranksPerRow) * panel.shape[1] + column];
    const percent = Math.round((100 * (cell % LEVELS)) / (LEVELS - 1));
    return `${who}\n${percent}% in MPI${percent ? `, mostly ${CLASSES[cell >> 6].name}` : ""}`;
  }
  const i = callAfter(panel, rank, timeS);
  const hasNext = i < panel.firsts[rank + 1];
  if (hasNext && panel.starts[i] <= timeS) {
    return `${who}\n${data.calls.name[panel.numbers[i]]}, ${formatted(panel.ends[i] - panel.starts[i], "s")}`;
  }
  const fromS = i > panel.firsts[rank] ? panel.ends[i - 1] : panel.fromS;
  return `${who}\ncomputing${hasNext ? `, ${formatted(panel.starts[i] - fromS, "s")}` : ""}`;
}

// The times and ranks that are shown. `show` keeps them within the run.
function newView(spanS, ranks, onChange) {
  const view = {
    show(fromS, toS, fromRank = view.fromRank, toRank = view.toRank) {
      const widthS = Math.min(Math.max(toS - fromS, SHORTEST_VIEW_S, spanS * 1e-10), spanS);
      const rows = clamp(Math.round(toRank - fromRank), 1, ranks);
      view.fromS = clamp(fromS, 0, spanS - widthS);
      view.toS = view.fromS + widthS;
      view.fromRank = clamp(Math.round(fromRank), 0, ranks - rows);
      view.toRank = view.fromRank + rows;
      onChange();
    },
    showAll: () => view.show(0, spanS, 0, ranks),
    timeAt: (x) => view.fromS + x * (view.toS - view.fromS),
    rankAt: (y) => view.fromRank + y * (view.toRank - view.fromRank),
    zoom: (factor, x = 0.5) => view.show(view.timeAt(x - x * factor), view.timeAt(x + (1 - x) * factor)),
    move: (x, y) => view.show(view.timeAt(x), view.timeAt(1 + x), view.rankAt(y), view.rankAt(1 + y)),
  };
  return view;
}

function listenTo(panel, view, redraw) {
  const { canvas, area } = panel;
  const placeOf = (event) => {
    const { x, y } = placeIn(area, event);
    return { x: clamp(x, 0, 1), y: clamp(y, 0, 1) };
  };
  let drag = null;
  canvas.addEventListener("pointerdown", (event) => {
    if (event.button === 0) drag = { from: placeOf(event), view: { ...view }, moves: event.shiftKey };
    if (drag && event.isTrusted) canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!drag) return;
    const [from, to] = [drag.from, placeOf(event)];
    if (drag.moves) return Object.assign(view, drag.view).move(from.x - to.x, from.y - to.y);
    // A level drag keeps all the ranks.
    const isLevel = Math.abs(to.y - from.y) * area.height < 12;
    panel.box = [Math.min, Math.max].map((end, i) => ({ x: end(from.x, to.x), y: isLevel ? i : end(from.y, to.y) }));
    redraw();
  });
  const endDrag = (event) => {
    const [from, to] = panel.box ?? [];
    drag = panel.box = null;
    if (event.type === "pointerup" && from && (to.x - from.x) * area.width > 4) {
      view.show(view.timeAt(from.x), view.timeAt(to.x), Math.floor(view.rankAt(from.y)), Math.ceil(view.rankAt(to.y)));
    }
    redraw();
  };
  canvas.addEventListener("pointerup", endDrag);
  canvas.addEventListener("pointercancel", endDrag);
  canvas.addEventListener("dblclick", view.showAll);
  canvas.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    view.zoom(Math.exp(clamp(event.deltaY, -50, 50) / 100), placeOf(event).x);
  }, { passive: false });
}

// A stretch of the kept calls in which single ones can be told apart.
function showSingleCalls(panel, view) {
  const CALLS_ACROSS = 40;
  const MOST_RANKS = 32;
  const busiest = panel.counts.reduce((one, other) => Math.max(one, other), 1);
  const halfS = ((panel.toS - panel.fromS) / 2) * Math.min(CALLS_ACROSS / busiest, 1);
  const middleS = clamp(view.timeAt(0.5), panel.fromS + halfS, panel.toS - halfS);
  view.show(middleS - halfS, middleS + halfS, view.fromRank, Math.min(view.toRank, view.fromRank + MOST_RANKS));
}

function legendOf(panels, pathSwitch) {
  const used = new Set();
  for (const panel of panels) {
    panel.classes.forEach((kind) => used.add(kind));
    panel.cells.forEach((cell) => cell % LEVELS && used.add(cell >> 6));
  }
  const entry = (name, colour) => element("span", {}, element("i", { style: `background: ${colour}` }), ` ${name}`);
  const kinds = [COMPUTING, ...CLASSES.filter((_, kind) => used.has(kind))];
  const entries = kinds.map(({ name, colour }) => entry(name, `rgb(${colour})`));
  if (pathSwitch) entries.push(element("label", {}, entry("critical path ", PATH_COLOUR), pathSwitch));
  return element("div", { className: "legend" }, ...entries);
}

async function openTimeline(figure, data) {
  const panels = await Promise.all(data.panels.map((panel) => unpackPanel(panel, data.calls.class)));
  const ranks = data.nodes.length;
  const pathSwitch = data.legs.length > 0 && element("input", { type: "checkbox", checked: true, onchange: redraw });
  const status = element("output");
  const view = newView(Math.max(...panels.map((panel) => panel.span_s)), ranks, redraw);
  let isDue = false;

  function draw() {
    isDue = false;
    const widthS = view.toS - view.fromS;
    status.value = `${formatted(widthS, "s")} from ${formatted(view.fromS, "s", widthS / 100)}, ranks ${view.fromRank} to ${view.toRank - 1}`;
    panels.forEach((panel, i) => drawPanel(panel, view, i === 0 && pathSwitch.checked ? data.legs : []));
  }
  function redraw() {
    if (!isDue) requestAnimationFrame(draw);
    isDue = true;
  }

  const actions = {
    "Zoom in": () => view.zoom(1 / 3),
    "Zoom out": () => view.zoom(3),
    Earlier: () => view.move(-0.5, 0),
    Later: () => view.move(0.5, 0),
    "Single calls": () => showSingleCalls(panels[0], view),
    "Whole run": view.showAll,
  };
  const buttons = Object.entries(actions).map(([name, onclick]) => element("button", { onclick }, name));
  const parts = [element("div", { className: "controls" }, ...buttons, status)];
  for (const panel of panels) {
    panel.area = { left: 54, top: 6, height: clamp(28 * ranks, 56, panels.length > 1 ? 256 : 448) };
    panel.canvas = element("canvas", { role: "img", ariaLabel: `${panel.title} timeline` });
    listenTo(panel, view, redraw);
    showTips(panel.canvas, (event) => {
      const { x, y, isInside } = placeIn(panel.area, event);
      return isInside && describePlace(panel, data, Math.floor(view.rankAt(y)), view.timeAt(x));
    });
    if (panels.length > 1) parts.push(element("h3", {}, panel.title));
    parts.push(panel.canvas);
  }
  figure.prepend(...parts, legendOf(panels, pathSwitch));
  view.showAll();
  return draw;
}

await drawFigures("figure.timeline", openTimeline);
