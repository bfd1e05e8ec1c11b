#include "models/core/text.h"

#include <algorithm>
#include <cctype>
#include <numeric>

#include <fmt/format.h>

#include "models/core/errors.h"

namespace launchsim {
namespace {

bool same_letter(char a, char b) {
  return std::tolower(static_cast<unsigned char>(a)) == std::tolower(static_cast<unsigned char>(b));
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = diagonal + (same_letter(letter, b[j - 1]) ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

bool equal_ignoring_case(std::string_view a, std::string_view b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), same_letter);
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const std::size_t first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (std::size_t end = 0; (end = text.find(separator)) != std::string_view::npos; text.remove_prefix(end + 1)) {
    pieces.push_back(text.substr(0, end));
  }
  pieces.push_back(text);
  return pieces;
}

std::string unknown_name(std::string_view what, std::string_view name, std::span<const std::string_view> valid) {
  constexpr std::size_t longest_shown = 80;
  name = name.substr(0, longest_shown);
  std::string message = fmt::format("unknown {} '{}'", what, name);
  std::optional<std::pair<std::size_t, std::string_view>> nearest;
  for (const std::string_view candidate : valid) {
    const std::size_t distance = edit_distance(name, candidate);
    if (!nearest || distance < nearest->first) nearest = {distance, candidate};
  }
  if (!nearest) return message;
  constexpr std::size_t most_listed = 20;
  const bool related = nearest->first <= std::max<std::size_t>(2, name.size() / 2);
  if (related || valid.size() > most_listed) return fmt::format("{}; did you mean '{}'?", message, nearest->second);
  return fmt::format("{}; the choices are {}", message, fmt::join(valid, ", "));
}

std::optional<bool> parse_mca_switch(std::string_view text) {
  if (const auto number = parse_integer<std::int64_t>(text)) return *number != 0;
  for (const std::string_view word : {"true", "t", "enabled", "yes", "y"}) {
    if (equal_ignoring_case(text, word)) return true;
  }
  for (const std::string_view word : {"false", "f", "disabled", "no", "n"}) {
    if (equal_ignoring_case(text, word)) return false;
  }
  return std::nullopt;
}

std::size_t position_ignoring_case(std::string_view what, std::string_view word,
                                   const std::vector<std::string_view>& names) {
  const auto found =
      std::ranges::find_if(names, [word](std::string_view name) { return equal_ignoring_case(name, word); });
  if (found == names.end()) throw InputError(unknown_name(what, word, names));
  return found - names.begin();
}

}  // namespace launchsim
