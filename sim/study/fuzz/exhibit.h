// A failure as a scenario file that expects it.
#pragma once

#include <filesystem>

#include "sim/study/fuzz/subject.h"

namespace launchsim::study::fuzz {

struct Exhibit {
  std::filesystem::path path;
  std::string text;  // of the finding
  bool confirmed;    // the file, as written, fails that way in a fresh process
};

enum class Finish : std::uint8_t { draft, final };  // only a final one is confirmed

// Its name depends only on the signature, so a shrunk scenario replaces the one that was first found.
Exhibit write_exhibit(const Subject& subject, const Witness& witness, const Signature& failure,
                      const std::filesystem::path& folder, Finish finish);

}  // namespace launchsim::study::fuzz
