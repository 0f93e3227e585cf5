// Charts over time. The shapes stretch with the page, so the labels are HTML beside them.

import { card, fill, h } from "./dom.js";
import { compact } from "./format.js";

/**
 * `points` are `{label, values}`, evenly spaced, with one value for each name in `series`.
 * With `bars` the values are stacked; otherwise each series is a line.
 */
export function chart(title, series, points, { bars = false, format = compact } = {}) {
  const heights = points.map(({ values }) => (bars ? sum(values) : Math.max(...values)));
  const top = roundUp(Math.max(0, ...heights));
  const y = (value) => 100 - (100 * value) / top;
  const shapes = series.map((_, index) => (bars ? barShape : lineShape)(points, index, y));
  const plot = h(
    "svg",
    { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": title },
    shapes,
  );
  const cursor = h("i.cursor");
  const readout = h("ul.readout");

  function read(index) {
    const { label, values } = points[index];
    const entries = series.map((name, n) =>
      h(`li.series-${n}`, `${name} `, h("b", values[n] == null ? "–" : format(values[n]))),
    );
    fill(readout, entries, h("li.end", label));
    cursor.style.left = `${bars ? (100 * (index + 0.5)) / points.length : across(index, points)}%`;
  }
  function onpointermove(event) {
    const { left, width } = plot.getBoundingClientRect();
    read(Math.min(Math.max(Math.floor(((event.clientX - left) / width) * points.length), 0), points.length - 1));
  }
  const onpointerleave = () => read(points.length - 1);
  onpointerleave();
  return card(
    title,
    readout,
    h(
      "div.chart",
      h(
        "div.y",
        [top, top / 2, 0].map((value) => h("span", format(value))),
      ),
      h("div.plot", { onpointermove, onpointerleave }, plot, cursor),
      h("div.x", h("span", points[0].label), points.length > 1 && h("span", points.at(-1).label)),
    ),
  );
}

const sum = (values) => values.reduce((total, value) => total + value, 0);
const across = (index, points) => (100 * index) / Math.max(points.length - 1, 1);

function roundUp(value) {
  if (!value) return 2;
  const power = 10 ** Math.floor(Math.log10(value));
  return power * [2, 4, 6, 8, 10].find((step) => step * power >= value);
}

function barShape(points, index, y) {
  const step = 100 / points.length;
  const width = Math.min(step * 0.72, 8);
  const bar = ({ values }, n) => {
    const below = sum(values.slice(0, index));
    return `M${step * (n + 0.5) - width / 2} ${y(below)}V${y(below + values[index])}h${width}V${y(below)}z`;
  };
  return h(`path.bars.series-${index}`, { d: points.map(bar).join("") });
}

function lineShape(points, index, y) {
  const line = points.map(({ values }, n) => `${across(n, points)} ${y(values[index])}`).join("L");
  return [
    h(`path.area.series-${index}`, { d: `M0 100L${line}V100z` }),
    h(`path.line.series-${index}`, { d: `M${line}` }),
  ];
}
