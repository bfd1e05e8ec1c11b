// A message sequence diagram whose participants are the timeline's lanes.
"use strict";

function arrowPath(from, to) {
  return from === to ? `M${from},-3h22v7h-22` : `M${from},3H${to}`;
}

function addSequence() {
  const {arrows, around} = data.sequence;
  if (!arrows.length) return;
  const section = addSection("sequence", `Messages around ${around}`,
    "Repeats are folded. A dashed arrow is a message that never arrived, or a connection that broke.");
  const [first, last] = d3.extent(arrows, arrow => arrow.at);
  const faults = data.milestones.filter(entry => entry.kind === "fault" && entry.at_s >= first && entry.at_s <= last);
  const steps = [...faults.map(fault => ({...fault, at: fault.at_s, event: fault.id})), ...arrows]
    .sort((a, b) => a.at - b.at || a.event - b.event);
  const lanes = [...new Set(arrows.flatMap(arrow => [arrow.from, arrow.to]))];
  const width = Math.max(pageWidth, 340 + 130 * lanes.length);
  const height = 40 + 24 * steps.length;
  const x = d3.scalePoint(lanes, [150, width - 300]);
  const svg = addSvg(section, height, width);

  const heads = svg.append("g").selectAll("g").data(lanes).join("g").attr("transform", lane => `translate(${x(lane)},0)`);
  heads.append("line").attr("y1", 20).attr("y2", height).attr("stroke", "#c5cdd6");
  heads.append("text").attr("class", "strong").attr("y", 14).attr("text-anchor", "middle")
    .text(lane => shortened(lane, Math.floor(x.step() / 7))).append("title").text(lane => lane);

  const rows = svg.append("g").selectAll("g").data(steps).join("g")
    .attr("transform", (step, at) => `translate(0,${44 + 24 * at})`).call(selectable, step => step.event);
  rows.append("text").attr("class", "note").attr("x", 80).attr("y", 4).attr("text-anchor", "end")
    .text(step => seconds(step.at));
  const faultRows = rows.filter(step => step.kind === "fault");
  faultRows.append("path").attr("d", `M90,3H${width}`).attr("stroke", red);
  faultRows.append("text").attr("class", "bad strong").attr("x", 92).attr("y", -1).text(fault => fault.text);
  const arrowRows = rows.filter(step => step.kind !== "fault");
  arrowRows.append("path").attr("d", arrow => arrowPath(x(arrow.from), x(arrow.to))).attr("fill", "none")
    .attr("stroke", arrow => arrow.arrived ? grey : red).attr("stroke-dasharray", arrow => arrow.arrived ? null : "4 3")
    .attr("marker-end", "url(#arrowhead)");
  arrowRows.append("text").classed("bad", arrow => !arrow.arrived)
    .attr("x", arrow => Math.min(x(arrow.from), x(arrow.to)) + (arrow.from === arrow.to ? 28 : 10))
    .attr("y", arrow => arrow.from === arrow.to ? 4 : -1)
    .text(arrow => `${arrow.sender}: ${arrow.text}${arrow.count > 1 ? ` ×${d3.format(",")(arrow.count)}` : ""}`);
}
