#include "sim/formats/table.h"

#include <algorithm>
#include <cmath>

#include <boost/tokenizer.hpp>
#include <fmt/core.h>

#include "models/core/text.h"
#include "sim/formats/files.h"

namespace launchsim {
namespace {

std::vector<std::string> split_cells(std::string_view line, char separator, bool quoted) {
  boost::escaped_list_separator<char> syntax("", std::string(1, separator), quoted ? "\"" : "");
  std::vector<std::string> cells;
  for (const std::string& cell : boost::tokenizer<decltype(syntax), std::string_view::iterator>(line, syntax)) {
    cells.emplace_back(trimmed(cell));
  }
  return cells;
}

}  // namespace

Table::Table(const std::filesystem::path& path, std::string_view landmark)
    : file_(path.string()), text_(read_text_file(path, max_trace_size)) {
  constexpr std::size_t most_title_lines = 100;
  while (const auto line = line_ < most_title_lines ? next_line() : std::nullopt) {
    separator_ = std::ranges::max(std::string_view(",;|\t"), {},
                                  [&](char candidate) { return std::ranges::count(*line, candidate); });
    // sacct quotes nothing, so a quotation mark in its output is data, unless a spreadsheet has saved it again.
    quoted_ = separator_ != '|' || line->find('"') != std::string_view::npos;
    header_ = {line_, split_cells(*line, separator_, quoted_)};
    if (find(landmark)) return;
  }
  Place{.file = file_}.fail(fmt::format("there is no header line with a column '{}'", landmark));
}

std::optional<std::size_t> Table::find(std::string_view column) const {
  const auto found =
      std::ranges::find_if(header(), [&](const auto& name) { return equal_ignoring_case(name, column); });
  return found == header().end() ? std::nullopt : std::optional<std::size_t>(found - header().begin());
}

std::size_t Table::require(std::string_view column) const {
  const auto found = find(column);
  if (!found) place_of(header_).fail(fmt::format("the column '{}' is missing", column));
  return *found;
}

std::optional<std::string_view> Table::next_line() {
  if (offset_ >= text_.size()) return std::nullopt;
  const std::size_t end = std::min(text_.find_first_of("\r\n", offset_), text_.size());
  const std::string_view line = std::string_view(text_).substr(offset_, end - offset_);
  offset_ = end + (text_.compare(end, 2, "\r\n") == 0 ? 2 : 1);
  ++line_;
  constexpr std::size_t longest_line = 1 << 20;
  if (line.size() > longest_line) Place{file_, line_, {}}.fail("the line is longer than the limit of 1 MiB");
  return line;
}

std::optional<TableRow> Table::next_row() {
  while (const auto line = next_line()) {
    TableRow row{line_, split_cells(*line, separator_, quoted_)};
    if (!std::ranges::all_of(row.cells, &std::string::empty) && row.cells != header()) return row;
  }
  return std::nullopt;
}

const std::string& Table::text(const TableRow& row, std::size_t column) const {
  const auto filled = [](const std::string& cell) { return !cell.empty(); };
  const bool too_long = row.cells.size() > header().size() &&
                        std::any_of(row.cells.begin() + static_cast<long>(header().size()), row.cells.end(), filled);
  if (column >= row.cells.size() || too_long) {
    place_of(row).fail(fmt::format("this row has {} cells, and the header {}", row.cells.size(), header().size()));
  }
  return row.cells[column];
}

double Table::number(const TableRow& row, std::size_t column) const {
  const std::string& cell = text(row, column);
  const auto value = parse_finite(cell);
  if (!value) {
    place_of(row).fail(fmt::format("{} is '{:.40}'; write a plain number, with a point for decimals, such as 1234.5",
                                   header()[column], cell));
  }
  // Where cells are separated by semicolons, a point often groups thousands.
  const std::size_t point = cell.find('.');
  if (separator_ == ';' && point <= 3 && cell.size() == point + 4 && *value >= 1) {
    place_of(row).fail(fmt::format("{0} is '{1}', which could mean thousands; write it as {1}0, or without the point",
                                   header()[column], cell));
  }
  return *value;
}

std::optional<double> parse_finite(std::string_view text) {
  const auto value = parse_integer<double>(text);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

std::vector<std::string> SkippedRows::describe(const std::filesystem::path& file) const {
  std::vector<std::string> lines;
  lines.reserve(counts_.size());
  for (const auto& [reason, count] : counts_) {
    lines.push_back(fmt::format("{} {} of {}: {} (first at line {})", count.rows, count.rows == 1 ? "row" : "rows",
                                file.filename().string(), reason, count.first_line));
  }
  return lines;
}

}  // namespace launchsim
