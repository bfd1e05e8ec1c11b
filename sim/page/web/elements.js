// What every page uses. Text from a run enters the page only through .text().
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const main = d3.select("main");
const pageWidth = 1100;
const red = "#c0262d";
const grey = "#616e7c";

function seconds(value) {
  if (value === 0) return "0 s";
  if (Math.abs(value) < 1) return d3.format(".4~s")(value).replace(/(?=[a-zµ]$)/, " ") + "s";
  return d3.format(",.3~f")(value) + " s";
}

function counted(count, noun) {
  return `${d3.format(",")(count)} ${noun}${count === 1 ? "" : "s"}`;
}

function shortened(text, most) {
  return text.length <= most ? text : text.slice(0, Math.max(0, most - 1)) + "…";
}

function addSection(id, heading, note) {
  const section = main.append("section").attr("id", id);
  section.append("h2").text(heading);
  if (note) addNote(section, note);
  return section;
}

function addNote(parent, text) {
  return parent.append("p").attr("class", "note").text(text);
}

// `columns` maps each heading to a function of a row. Returns the rows.
function addTable(parent, rows, columns) {
  const table = parent.append("table");
  table.append("tr").selectAll("th").data(Object.keys(columns)).join("th").text(heading => heading);
  const added = table.selectAll("tr.row").data(rows).join("tr").attr("class", "row");
  added.selectAll("td").data(row => Object.values(columns).map(cell => cell(row))).join("td").text(text => text);
  return added;
}

function addLegend(parent, names, colour, words = name => name) {
  const keys = parent.append("p").attr("class", "legend").selectAll("span").data(names).join("span");
  keys.append("span").attr("class", "key").style("background", colour);
  keys.append("span").text(words);
}

function addSvg(parent, height, width = pageWidth) {
  const svg = parent.append("div").style("overflow-x", "auto").append("svg").attr("width", width).attr("height", height);
  if (width === pageWidth) svg.attr("viewBox", [0, 0, width, height]).style("max-width", "100%").style("height", "auto");
  if (d3.select("#arrowhead").empty()) {
    svg.append("marker").attr("id", "arrowhead").attr("viewBox", "0 -4 8 8").attr("refX", 8).attr("orient", "auto")
      .attr("markerWidth", 7).attr("markerHeight", 7).append("path").attr("d", "M0,-4L8,0L0,4").attr("fill", grey);
  }
  return svg;
}
