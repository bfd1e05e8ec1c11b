// Text files of rows under a header, as spreadsheets and sacct write them.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/formats/place.h"

namespace launchsim {

struct TableRow {
  std::size_t line;
  std::vector<std::string> cells;  // trimmed, without quotation marks
};

class Table {
 public:
  // The header is the first line with a column called `landmark`; what is above it is a title. Cells are separated
  // by whichever of | , ; and tab that line uses. Empty rows are dropped. Throws InputError.
  Table(const std::filesystem::path& path, std::string_view landmark);

  const std::vector<std::string>& header() const { return header_.cells; }
  // Letter case is ignored.
  std::optional<std::size_t> find(std::string_view column) const;
  std::size_t require(std::string_view column) const;

  // Nothing after the last.
  std::optional<TableRow> next_row();
  Place place_of(const TableRow& row) const { return {file_, row.line, {}}; }
  // These two throw InputError if the row has no such cell; the second also if it is not a finite number.
  const std::string& text(const TableRow& row, std::size_t column) const;
  double number(const TableRow& row, std::size_t column) const;

 private:
  std::optional<std::string_view> next_line();

  std::string file_;
  std::string text_;
  std::size_t offset_ = 0;
  std::size_t line_ = 0;
  char separator_ = ',';
  bool quoted_ = true;
  TableRow header_{};
};

std::optional<double> parse_finite(std::string_view text);

// Rows of an input that were not used, by reason.
class SkippedRows {
 public:
  struct Count {
    std::size_t rows;
    std::size_t first_line;
  };

  void add(const std::string& reason, std::size_t line) {
    ++counts_.try_emplace(reason, Count{0, line}).first->second.rows;
  }
  const std::map<std::string, Count>& by_reason() const { return counts_; }
  // "3 rows of FILE: REASON (first at line 7)", for each reason.
  std::vector<std::string> describe(const std::filesystem::path& file) const;

 private:
  std::map<std::string, Count> counts_;
};

}  // namespace launchsim
