// Each command's time per phase, above its critical path.
"use strict";

const phaseNames = ["allocate", "launch", "wire_up", "run", "teardown"];
const phaseColour = d3.scaleOrdinal(phaseNames, d3.schemeSet2);
const partColour = d3.scaleOrdinal(d3.schemeTableau10);

function addBar(parent, title, stretches, x) {
  const svg = addSvg(parent, 24);
  svg.append("text").attr("y", 15).text(title);
  svg.selectAll("rect").data(stretches).join("rect").attr("x", stretch => x(stretch.from)).attr("height", 20)
    .attr("width", stretch => Math.max(1, x(stretch.to) - x(stretch.from))).attr("fill", stretch => stretch.colour)
    .append("title").text(stretch => `${stretch.text}: ${seconds(stretch.to - stretch.from)}`);
}

function addCriticalPath(parent, path, started, x) {
  const doer = segment => [segment.process, segment.host && `on ${segment.host}`, segment.what].join(" ");
  const length = segment => segment.to_s - segment.from_s;
  addBar(parent, "Critical path", path.segments.map(segment => ({
    from: segment.from_s - started, to: segment.to_s - started, colour: partColour(segment.part), text: doer(segment),
  })), x);
  addLegend(parent, Object.keys(path.split_s).filter(part => path.split_s[part] > 0), partColour,
    part => `${part.replace("_cpu", " CPU")} ${seconds(path.split_s[part])}`);
  addTable(parent, [...path.segments].sort((a, b) => length(b) - length(a)).slice(0, 5), {
    "Longest stretches": segment => seconds(length(segment)),
    From: segment => seconds(segment.from_s),
    "Spent on": segment => segment.part.replace("_cpu", " CPU"),
    By: doer,
  });
}

function addPhases() {
  const commands = data.commands.filter(command => Object.keys(command.phases_s).length);
  if (!commands.length) return;
  const section = addSection("phases", "Where the time went");
  for (const command of commands) {
    const reached = phaseNames.filter(name => name in command.phases_s);
    let total = 0;
    const stretches = reached.map(name =>
      ({from: total, to: total += command.phases_s[name], colour: phaseColour(name), text: name}));
    const x = d3.scaleLinear([0, total || 1], [90, pageWidth - 1]);
    section.append("h3").text(command.name);
    addBar(section, "Phases", stretches, x);
    addLegend(section, reached, phaseColour, name => `${name.replace("_", "-")} ${seconds(command.phases_s[name])}`);
    if (command.critical_path) addCriticalPath(section, command.critical_path, command.started_s, x);
  }
}
