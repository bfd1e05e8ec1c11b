// The wait-for graph of each command that has not returned, in rows by distance from the command.
"use strict";

const boxHeight = 40;

function layOutWaits(graph) {
  const rows = [[0]];
  const placed = new Set([0]);
  while (rows.at(-1).length) {
    const next = graph.edges.filter(([from, to]) => rows.at(-1).includes(from) && !placed.has(to)).map(([, to]) => to);
    next.forEach(node => placed.add(node));
    rows.push([...new Set(next)]);
  }
  const width = Math.max(pageWidth, 240 * d3.max(rows, row => row.length));
  rows.forEach((row, depth) => {
    const x = d3.scaleBand(row, [0, width]).padding(0.08);
    const boxWidth = Math.min(520, x.bandwidth());
    for (const node of row) {
      Object.assign(graph.nodes[node], {x: x(node) + x.bandwidth() / 2, y: 2 + 84 * depth, width: boxWidth});
    }
  });
  return {nodes: graph.nodes.filter((node, at) => placed.has(at)), width, height: 84 * (rows.length - 1) - 14};
}

// An edge that does not go down is bent, so that the two halves of a cycle can both be seen.
function waitPath(from, to) {
  if (to.y > from.y) return `M${from.x},${from.y + boxHeight}L${to.x},${to.y}`;
  const [start, end] = [from.x + 30, to.x + 60];
  if (to.y < from.y) return `M${start},${from.y}L${end},${to.y + boxHeight}`;
  return `M${start},${from.y + boxHeight}Q${(start + end) / 2},${from.y + 2 * boxHeight} ${end},${to.y + boxHeight}`;
}

function addWaitGraph(parent, graph) {
  const {nodes, width, height} = layOutWaits(graph);
  const svg = addSvg(parent, height, width);
  const edges = graph.edges.map(edge => edge.map(at => graph.nodes[at])).filter(edge => edge.every(node => node.width));
  const boxes = svg.append("g").selectAll("g").data(nodes).join("g").classed("root", node => node.root)
    .attr("transform", node => `translate(${node.x},${node.y})`).attr("text-anchor", "middle");
  boxes.append("rect").attr("x", node => -node.width / 2).attr("width", node => node.width).attr("height", boxHeight)
    .attr("rx", 5).attr("fill", node => node.root ? "#fdecec" : "#f4f6f8").attr("stroke", node => node.root ? red : grey);
  boxes.append("text").attr("class", "strong").attr("y", 16).text(node => shortened(node.who, node.width / 7));
  boxes.append("text").attr("y", 31).text(node => shortened(node.state, node.width / 6.2));
  boxes.append("title").text(node => `${node.who}: ${node.state}`);
  svg.append("g").selectAll("path").data(edges).join("path").attr("d", edge => waitPath(...edge)).attr("fill", "none")
    .attr("stroke", grey).attr("marker-end", "url(#arrowhead)").attr("class", "inside")
    .filter(([from, to]) => to.y <= from.y).attr("opacity", 0.4).attr("stroke-dasharray", "3 3");
}

function addWaits() {
  const waiting = data.commands.filter(command => command.wait_graph?.nodes.length);
  if (!waiting.length) return;
  const section = addSection("waits", "Who waits for whom",
    "The waiting ends at the red boxes. Dashed arrows lead back towards the command.");
  for (const command of waiting) {
    section.append("h3").text(command.name);
    if (command.outlook) section.append("p").text(command.outlook.text);
    addWaitGraph(section, command.wait_graph);
  }
}
