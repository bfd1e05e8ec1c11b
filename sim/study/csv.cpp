#include "sim/study/csv.h"

#include <algorithm>

#include <boost/algorithm/string/replace.hpp>

#include "sim/formats/table.h"
#include "sim/report/account.h"

namespace launchsim::study {

std::string csv_cell(std::string_view text) {
  std::string cell = printable(std::string(text));
  const std::size_t first = cell.find_first_not_of(' ');
  if (first != std::string::npos && cell.find_first_of("=+-@") == first && !parse_finite(cell)) cell.insert(0, "'");
  if (cell.find_first_of(",;\"") == std::string::npos) return cell;
  return '"' + boost::replace_all_copy(cell, "\"", "\"\"") + '"';
}

std::vector<std::string_view> csv_cells_of(std::string_view line) {
  std::vector<std::string_view> cells;
  bool quoted = false;
  std::size_t first = 0;
  for (std::size_t at = 0; at < line.size(); ++at) {
    quoted ^= line[at] == '"';
    if (quoted || line[at] != ',') continue;
    cells.push_back(line.substr(first, at - first));
    first = at + 1;
  }
  cells.push_back(line.substr(first));
  return cells;
}

}  // namespace launchsim::study
