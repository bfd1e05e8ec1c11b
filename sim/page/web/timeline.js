// Lanes of hosts, with a row for each way in which their processes behaved.
"use strict";

const timelineLeft = 330;
const rowHeight = 17;
const stateColour = d3.scaleOrdinal(["#a6cbe8", "#b5dfb0", "#d3c3e6", "#9edbd6", "#e6d5a8", "#c5cdd6", "#ecc0d8"]);

function rowTitle(row) {
  if (row.ranks) return `${row.name}, rank${row.count === 1 ? "" : "s"} ${row.ranks}`;
  return row.count === 1 ? row.name : `${row.name} ×${d3.format(",")(row.count)}`;
}

// Gives each lane and row its place, and returns every change with the time of the next one.
function layOutLanes(lanes) {
  const changes = [];
  let y = 44;
  for (const lane of lanes) {
    lane.y = y;
    for (const row of lane.rows) {
      row.y = y += rowHeight;
      row.changes.forEach((change, at) => {
        const next = row.changes[at + 1];
        changes.push({...change, row, until: next ? next.first : row.until ?? data.ended_s});
      });
    }
    y += rowHeight + 6;
    lane.height = y - lane.y;
  }
  return {changes, height: y};
}

function addLaneTitles(svg, lanes) {
  const groups = svg.append("g").selectAll("g").data(lanes).join("g").attr("class", "lane");
  groups.append("rect").attr("y", lane => lane.y).attr("height", lane => lane.height).attr("width", pageWidth)
    .attr("fill", (lane, at) => at % 2 ? "white" : "#f4f6f8");
  groups.append("text").attr("class", "strong").attr("x", 4).attr("y", lane => lane.y + 13).text(lane =>
    lane.title + (lane.hosts > 1 ? ` (${counted(lane.hosts, "host")})` : "") +
    (lane.rows_omitted ? `, without its last ${counted(lane.rows_omitted, "row")}` : ""));
  groups.append("g").selectAll("text").data(lane => lane.rows).join("text").attr("x", 16).attr("y", row => row.y + 12)
    .text(row => shortened(rowTitle(row), 48)).append("title").text(rowTitle);
}

function changeTitle(change) {
  const spread = change.last > change.first ? ` to ${seconds(change.last)}` : "";
  return `${rowTitle(change.row)}: ${change.state} at ${seconds(change.first)}${spread}`;
}

// Each of these returns a function that places what it added on a time scale.

function addStates(plot, changes) {
  const bars = plot.append("g").selectAll("rect").data(changes).join("rect")
    .attr("y", change => change.row.y + 1).attr("height", rowHeight - 2).attr("stroke", "white").attr("stroke-width", 0.5)
    .attr("fill", change => change.tone === "stopped" ? "#f5b041" : stateColour(change.state))
    .call(selectable, change => change.event);
  bars.append("title").text(changeTitle);
  const labels = plot.append("g").selectAll("text").data(changes).join("text").attr("class", "inside")
    .attr("y", change => change.row.y + 12);
  return x => {
    const left = change => Math.max(timelineLeft - 2, Math.min(pageWidth, x(change.first)));
    const width = change => Math.max(2, Math.min(pageWidth, x(change.until)) - left(change));
    bars.attr("x", left).attr("width", width);
    labels.attr("x", change => left(change) + 5)
      .text(change => width(change) < 34 ? "" : shortened(change.state, Math.floor(width(change) / 7.5)));
  };
}

function addEnds(plot, changes) {
  const ends = plot.append("g").selectAll("g").data(changes).join("g").call(selectable, change => change.event);
  ends.append("path").attr("d", d3.symbol().size(50).type(d3.symbolDiamond))
    .attr("fill", change => change.tone === "failed" ? red : grey);
  ends.append("title").text(changeTitle);
  const labels = ends.append("text").attr("class", change => change.tone === "failed" ? "bad strong" : "note")
    .attr("y", 4).text(change => change.state);
  return x => {
    const fits = change => x(change.last) + 8 + 7 * change.state.length < pageWidth;
    ends.attr("transform", change => `translate(${x(change.last)},${change.row.y + rowHeight / 2})`);
    labels.attr("x", change => fits(change) ? 7 : -7).attr("text-anchor", change => fits(change) ? "start" : "end");
  };
}

function addFaults(plot, height) {
  const faults = plot.append("g").selectAll("g").data(data.milestones.filter(entry => entry.kind === "fault"))
    .join("g").attr("class", "fault").call(selectable, fault => fault.id);
  faults.append("line").attr("y1", 26).attr("y2", height).attr("stroke", red).attr("stroke-dasharray", "4 2");
  faults.append("title").text(fault => fault.text);
  const labels = faults.append("text").attr("class", "bad strong").attr("x", 4).attr("y", 38);
  return x => {
    faults.attr("transform", fault => `translate(${x(fault.at_s)},0)`);
    labels.text((fault, at) => {
      const room = (faults.data()[at + 1] ? x(faults.data()[at + 1].at_s) : pageWidth) - x(fault.at_s);
      return room < 30 ? "" : shortened(fault.text, Math.floor(room / 7));
    });
  };
}

// The stretches that a button zooms to: the whole run, and each burst of milestones after the launch.
function viewsOf(changes, whole) {
  const times = changes.flatMap(change => [change.first, change.last]).sort(d3.ascending);
  const bursts = [];
  for (const time of times) {
    if (!bursts.length || time - bursts.at(-1)[1] > whole / 50) bursts.push([time, time]);
    bursts.at(-1)[1] = time;
  }
  const views = bursts.filter(([from, to]) => to > from && to - from < whole / 2).slice(0, 8)
    .map(([from, to]) => ({name: `At ${seconds(from)}`, from: from - (to - from) / 20, to: to + (to - from) / 5}));
  return [{name: "Whole run", from: 0, to: whole}, ...views];
}

function addTimeline() {
  const section = addSection("timeline", "Timeline",
    "Hosts that behaved alike share a lane. Ctrl and the wheel zoom, dragging pans, and a click shows the causes.");
  const lanes = data.lanes.shown.filter(lane => lane.rows.length);
  const {changes, height} = layOutLanes(lanes);
  const isEnd = change => change.tone === "ended" || change.tone === "failed";
  const whole = (data.ended_s || 1) * 1.16;
  const x = d3.scaleLinear([0, whole], [timelineLeft + 6, pageWidth]);
  const buttons = section.append("p");
  const svg = addSvg(section, height);
  addLaneTitles(svg, lanes);
  svg.append("clipPath").attr("id", "plot").append("rect").attr("x", timelineLeft).attr("width", pageWidth)
    .attr("height", height);
  const axis = svg.append("g").attr("class", "axis").attr("transform", "translate(0,22)");
  const plot = svg.append("g").attr("clip-path", "url(#plot)");
  const parts = [
    addStates(plot, changes.filter(change => !isEnd(change))),
    addFaults(plot, height),
    addEnds(plot, changes.filter(isEnd)),
    scale => axis.call(d3.axisTop(scale).ticks(7).tickFormat(tick => scale.tickFormat(7)(tick) + " s")),
  ];
  const extent = [[x(0), 0], [pageWidth, height]];
  const zoom = d3.zoom().scaleExtent([1, Math.max(1, whole * 1e5)]).extent(extent).translateExtent(extent)
    .filter(() => d3.event.type === "wheel" ? d3.event.ctrlKey : !d3.event.button)
    .on("zoom", () => parts.forEach(place => place(d3.event.transform.rescaleX(x))));
  const show = view => svg.call(zoom.transform, d3.zoomIdentity.translate(x(0), 0)
    .scale(whole / (view.to - Math.max(0, view.from))).translate(-x(Math.max(0, view.from)), 0));
  const views = viewsOf(changes, whole);
  buttons.selectAll("button").data(views).join("button").text(view => view.name).on("click", show);
  svg.call(zoom);
  show(views[0]);
  if (data.lanes.omitted) addNote(section, `${counted(data.lanes.omitted, "more lane")} did not fit; see --trace-events.`);
}
