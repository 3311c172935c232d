// A value for each pair of ranks, or of groups of them. See matrix_figure() in show_timeline.R.

const SHADES = [[222, 235, 247], [86, 180, 233], [0, 114, 178], [8, 40, 80]];

function shade(part) {
  const place = part * (SHADES.length - 1);
  const lower = Math.min(Math.floor(place), SHADES.length - 2);
  return SHADES[lower].map((value, i) => value + (place - lower) * (SHADES[lower + 1][i] - value));
}

// The scale is that of square roots, so that small values show beside large ones.
function shadedImage(values, width, most) {
  const image = new ImageData(width, values.length / width);
  values.forEach((value, i) => {
    if (value > 0) image.data.set([...shade(Math.sqrt(value / most)), 255], 4 * i);
  });
  return image;
}

async function openMatrix(figure, data) {
  const values = new Float32Array(await inflate(data.values));
  const groups = Math.ceil(data.ranks / data.group_size);
  const most = values.reduce((one, other) => Math.max(one, other));
  const canvas = element("canvas", { role: "img", ariaLabel: `${data.rows} by ${data.columns}` });
  const area = { left: 54, top: 4 };
  figure.prepend(canvas);

  function named(group) {
    const first = group * data.group_size;
    const last = Math.min(first + data.group_size, data.ranks) - 1;
    return last > first ? `group ${first} to ${last}` : `rank ${first}`;
  }
  showTips(canvas, (event) => {
    const place = placeIn(area, event);
    const [row, column] = [place.y, place.x].map((part) => Math.floor(part * groups));
    const value = place.isInside && formatted(values[row * groups + column], data.unit);
    return value && `${named(row)} ${data.verb} ${named(column)}: ${value}`;
  });

  return () => {
    const side = (area.width = area.height = clamp(canvas.clientWidth - area.left - 80, 100, 420));
    const pen = penFor(canvas, side + 44);
    drawImage(pen, shadedImage(values, groups, most), area);
    for (const rank of ticks(0, data.ranks - 1, 8, 1).values) {
      const at = ((rank + 0.5) / (groups * data.group_size)) * side;
      label(pen, rank, area.left - 5, Math.max(area.top + at, 6), "right");
      label(pen, rank, area.left + at, side + 16);
    }
    uprightLabel(pen, data.rows, 8, side / 2);
    label(pen, data.columns, area.left + side / 2, side + 34);
    const scale = { left: area.left + side + 10, top: area.top, width: 10, height: side };
    drawImage(pen, shadedImage(Array.from({ length: 64 }, (_, i) => (64 - i) ** 2), 1, 64 ** 2), scale);
    for (const part of [0, 0.5, 1]) {
      const y = area.top + 5 + (1 - part) * (side - 10);
      label(pen, formatted(most * part ** 2, data.unit), scale.left + 15, y, "left");
    }
  };
}

await drawFigures("figure.matrix", openMatrix);
