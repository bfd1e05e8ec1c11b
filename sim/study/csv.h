// Cells of the tables that studies write (RFC 4180), one row to a line.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace launchsim::study {

// Line breaks become spaces, and text that a spreadsheet would take for a formula gets a leading apostrophe.
std::string csv_cell(std::string_view text);

// The cells as written, quotation marks included.
std::vector<std::string_view> csv_cells_of(std::string_view line);

}  // namespace launchsim::study
