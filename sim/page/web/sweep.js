// The page of a sweep: one column against one param, with a line for each combination of the others.
"use strict";

const [summaryHeader, ...summaryRows] = d3.csvParseRows(data.summary);
const params = summaryHeader.slice(0, -5);
const estimates = summaryRows.map(row => {
  const [column, runs, mean, low, high] = row.slice(-5);
  return {values: row.slice(0, -5), column, runs: +runs, mean: +mean, low: +(low || mean), high: +(high || mean)};
});
const figure = d3.format(",.5~r");

// Sizes are mostly swept by doubling, which needs a logarithmic scale.
function paramScale(values, range) {
  if (values.length < 2 || values.some(value => value === "" || isNaN(value))) {
    return d3.scalePoint(values, range).padding(0.5);
  }
  const [low, high] = d3.extent(values, Number);
  return (low > 0 && high / low >= 16 ? d3.scaleLog : d3.scaleLinear)([low, high], range);
}

function drawColumn(parent, column, across) {
  parent.selectAll("*").remove();
  const points = estimates.filter(estimate => estimate.column === column);
  const valueOf = point => point.values[across] ?? "all runs";
  const lineOf = point =>
    params.map((name, at) => `${name}=${point.values[at]}`).filter((text, at) => at !== across).join(", ");
  const values = [...new Set(points.map(valueOf))];
  const x = paramScale(values, [100, pageWidth - 40]);
  const y = d3.scaleLinear([Math.min(0, d3.min(points, point => point.low)), d3.max(points, point => point.high) || 1],
    [340, 24]).nice();
  const lines = d3.nest().key(lineOf).sortValues((a, b) => x(valueOf(a)) - x(valueOf(b))).entries(points);
  const colour = d3.scaleOrdinal(d3.schemeTableau10);
  if (lines.length > 1) addLegend(parent, lines.slice(0, 30).map(line => line.key), colour);

  const svg = addSvg(parent, 385);
  svg.append("g").attr("transform", "translate(0,340)")
    .call(d3.axisBottom(x).tickValues(values.filter((value, at) => at % Math.ceil(values.length / 16) === 0))
      .tickFormat(String));
  svg.append("g").attr("transform", "translate(80,0)").call(d3.axisLeft(y));
  svg.append("text").attr("class", "strong").attr("y", 12).text(column);
  svg.append("text").attr("class", "strong").attr("x", pageWidth / 2).attr("y", 378).text(params[across]);
  const groups = svg.append("g").selectAll("g").data(lines).join("g").attr("color", line => colour(line.key));
  groups.append("path").attr("fill", "none").attr("stroke", "currentColor").attr("stroke-width", 2)
    .attr("d", line => d3.line().x(point => x(valueOf(point))).y(point => y(point.mean))(line.values));
  const marks = groups.selectAll("g").data(line => line.values).join("g")
    .attr("transform", point => `translate(${x(valueOf(point))},0)`);
  marks.append("line").attr("y1", point => y(point.low)).attr("y2", point => y(point.high)).attr("stroke", "currentColor");
  marks.append("circle").attr("cy", point => y(point.mean)).attr("r", 3.5).attr("fill", "currentColor")
    .append("title").text(point => figure(point.mean));

  addTable(parent, points.slice(0, 500), {
    Params: point => params.map((name, at) => `${name}=${point.values[at]}`).join(", "),
    Runs: point => point.runs,
    Mean: point => figure(point.mean),
    "95% confidence": point => point.runs > 1 ? `${figure(point.low)} to ${figure(point.high)}` : "",
  });
}

function addChoice(parent, label, names, chosen) {
  const select = parent.append("label").text(`${label} `).append("select");
  select.selectAll("option").data(names).join("option").text(name => name).property("selected", name => name === chosen);
  return select.node();
}

document.title = `A sweep of ${counted(data.runs, "run")} - launchsim`;
main.append("h1").text(`A sweep of ${counted(data.runs, "run")}${params.length ? ` over ${params.join(", ")}` : ""}`);
main.append("p").attr("id", "verdict").attr("class", data.passed ? "good" : "bad")
  .text(data.passed ? "Every run passed." : "Not every run passed; see the columns passed and error of the CSV file.");
if (data.cut_short) addNote(main, "The last combinations did not fit; see --summary.");
const columns = [...new Set(estimates.map(estimate => estimate.column))];
const chart = addSection("chart", "Means over the seeds");
const choices = chart.append("p");
const columnChoice = addChoice(choices, "Show", columns, columns.find(name => name.endsWith("_took_s")));
const paramChoice = addChoice(choices, "against", params, params[0]);
const drawing = chart.append("div");
const draw = () => drawColumn(drawing, columns[columnChoice.selectedIndex], paramChoice.selectedIndex);
choices.on("change", draw);
draw();
