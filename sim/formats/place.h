// Where a piece of input stands, so that errors can say so.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

#include "models/core/errors.h"

namespace launchsim {

// An error that already names its place.
struct PlacedError : InputError {
  using InputError::InputError;
};

struct Place {
  std::string file;
  std::size_t line = 0;  // from 1; 0 if it is the whole file
  std::string pointer;   // in a JSON file
  std::string folder;    // where relative paths start, if that is not beside the file

  // Throws "file:line: /pointer: message".
  [[noreturn]] void fail(std::string_view message) const;

  // Calls `read`, and adds this place to any InputError from it that has none.
  template <class Read>
  decltype(auto) blame(const Read& read) const {
    try {
      return read();
    } catch (const PlacedError&) {
      throw;
    } catch (const InputError& error) {
      fail(error.what());
    }
  }

  // A path written here is relative to this file.
  std::filesystem::path resolve(std::string_view path) const;
};

struct PlacedText {
  std::string text;
  Place place;
};

}  // namespace launchsim
