// Small readers of text that every layer needs.
#pragma once

#include <charconv>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace launchsim {

// The whole of `text` as a decimal number that fits.
template <class Integer>
std::optional<Integer> parse_integer(std::string_view text) {
  Integer value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return value;
}

bool equal_ignoring_case(std::string_view a, std::string_view b);
std::string_view trimmed(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);  // keeps empty pieces

// A number, or one of the words of Open MPI's mca_base_var_enum_bool.
std::optional<bool> parse_mca_switch(std::string_view text);

// Throws InputError, with the nearest name.
std::size_t position_ignoring_case(std::string_view what, std::string_view word,
                                   const std::vector<std::string_view>& names);

// "unknown WHAT 'name'; did you mean 'nearest'?", or a short list of the choices if none is near.
std::string unknown_name(std::string_view what, std::string_view name, std::span<const std::string_view> valid);

}  // namespace launchsim
