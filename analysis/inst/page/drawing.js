// What the drawn figures share. The scripts of a page are joined into one module.

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

function element(name, properties = {}, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

async function inflate(base64) {
  const letters = atob(base64);
  const bytes = new Uint8Array(letters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
  const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).arrayBuffer();
}

const UNITS = {
  s: [[1, "s"], [1e-3, "ms"], [1e-6, "us"], [1e-9, "ns"]],
  B: [[1e12, "TB"], [1e9, "GB"], [1e6, "MB"], [1e3, "kB"], [1, "B"]],
};

// With three digits, or with as many as tell apart values that differ by `step`.
function formatted(value, unit, step) {
  if (value === 0) return "0";
  const [scale, name] = UNITS[unit].find(([least]) => value >= least * 0.9995) ?? UNITS[unit].at(-1);
  const decimals = clamp(Math.ceil(-Math.log10(step / scale) - 1e-9), 0, 12);
  return `${step ? (value / scale).toFixed(decimals) : Number((value / scale).toPrecision(3))} ${name}`;
}

// About `count` round values between the two ends.
function ticks(from, to, count, leastStep = 0) {
  const rough = Math.max((to - from) / count, leastStep);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough * 0.999);
  const values = [];
  for (let i = Math.ceil(from / step); i * step <= to; i++) values.push(i * step);
  return { values, step };
}

// Clears the canvas, and returns a pen that counts in the page's pixels.
function penFor(canvas, height) {
  canvas.style.height = `${height}px`;
  canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "12px system-ui, sans-serif";
  pen.textBaseline = "middle";
  pen.imageSmoothingEnabled = false;
  return pen;
}

function label(pen, text, x, y, align = "center") {
  pen.fillStyle = "#555";
  pen.textAlign = align;
  pen.fillText(text, x, y);
}

function uprightLabel(pen, text, x, y) {
  pen.save();
  pen.translate(x, y);
  pen.rotate(-Math.PI / 2);
  label(pen, text, 0, 0);
  pen.restore();
}

// Stretches the image over the area, and frames it.
function drawImage(pen, image, { left, top, width, height }) {
  const sheet = element("canvas", { width: image.width, height: image.height });
  sheet.getContext("2d").putImageData(image, 0, 0);
  pen.drawImage(sheet, left, top, width, height);
  pen.strokeStyle = "#bbb";
  pen.strokeRect(left - 0.5, top - 0.5, width + 1, height + 1);
}

// Where an event lies in an area of its canvas, from 0 to 1 each way.
function placeIn(area, event) {
  const box = event.currentTarget.getBoundingClientRect();
  const x = (event.clientX - box.left - area.left) / area.width;
  const y = (event.clientY - box.top - area.top) / area.height;
  return { x, y, isInside: x >= 0 && x < 1 && y >= 0 && y < 1 };
}

const tip = document.body.appendChild(element("div", { className: "tip", hidden: true }));

function showTips(canvas, textAt) {
  canvas.addEventListener("pointerleave", () => (tip.hidden = true));
  canvas.addEventListener("pointermove", (event) => {
    tip.textContent = textAt(event) || "";
    tip.hidden = !tip.textContent;
    tip.style.left = `${clamp(event.clientX + 14, 0, innerWidth - tip.offsetWidth - 20)}px`;
    tip.style.top = `${event.clientY + 16}px`;
  });
}

// `open(figure, data)` gives the function that draws the figure.
async function drawFigures(selector, open) {
  for (const figure of document.querySelectorAll(selector)) {
    const draw = await open(figure, JSON.parse(figure.querySelector("script").textContent));
    draw();
    addEventListener("resize", draw);
    figure.classList.add("drawn");
  }
}
