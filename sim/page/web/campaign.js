// The page of a fuzzing campaign: what it found, and how much of each state table it reached.
"use strict";

// `width` and `words` are functions of an item; the first gives a share from 0 to 1.
function addBars(parent, items, name, width, words, colour) {
  const x = d3.scaleLinear([0, 1], [0, 380]);
  const rows = addSvg(parent, 22 * items.length + 4).selectAll("g").data(items).join("g")
    .attr("transform", (item, at) => `translate(420,${22 * at + 4})`);
  rows.append("text").attr("x", -8).attr("y", 12).attr("text-anchor", "end").text(item => shortened(name(item), 64));
  rows.append("rect").attr("height", 16).attr("width", x(1)).attr("fill", "#f4f6f8");
  rows.append("rect").attr("height", 16).attr("width", item => x(width(item))).attr("fill", colour);
  rows.append("text").attr("x", x(1) + 8).attr("y", 12).text(words);
}

function addFailures(id, heading, failures) {
  if (!failures.length) return;
  const section = addSection(id, heading);
  const most = d3.max(failures, failure => failure.runs);
  const title = failure => [failure.kind, failure.cause].filter(Boolean).join(": ");
  addBars(section, failures, title, failure => failure.runs / most, failure => counted(failure.runs, "run"), red);
  for (const failure of failures) {
    section.append("h3").text(title(failure));
    section.append("p").text(failure.text);
    section.append("p").append("code").text(`launchsim run ${failure.scenario}`);
  }
}

const headline = `${counted(data.failures.length, "distinct failure")} in ${counted(data.runs, "run")}`;
document.title = `${headline} - launchsim`;
main.append("h1").attr("id", "verdict").text(headline);
const isDefect = failure => failure.kind === "defect";
addFailures("defects", "Defects of the simulator", data.failures.filter(isDefect));
addFailures("failures", "What the real launcher would get wrong", data.failures.filter(failure => !isDefect(failure)));
const coverage = addSection("coverage", "Transitions reached");
addBars(coverage, data.coverage, table => table.lifecycle, table => table.reached / (table.transitions || 1),
  table => `${table.reached} of ${table.transitions}`, "#4e79a7");
addTable(coverage, data.coverage.filter(table => table.unreached_states.length),
  {Table: table => table.lifecycle, "States never reached": table => table.unreached_states.join(", ")});
