// Reading input files within bounds, and writing output files whole or not at all. Failures are InputErrors.
#pragma once

#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "models/core/units.h"
#include "sim/formats/place.h"

namespace launchsim {

inline constexpr Bytes max_file_size = Bytes{64} << 20;
inline constexpr Bytes max_trace_size = Bytes{1} << 30;  // of logs of jobs and outages

// UTF-8 text, without its byte-order mark. A CR that stands alone becomes LF.
std::string read_text_file(const std::filesystem::path& path, Bytes limit = max_file_size);
// The same as lines, without LF or CRLF.
std::vector<PlacedText> read_lines(const std::filesystem::path& path);

// Appears under its name only on commit. A device or pipe is written directly.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);
  void commit();

 private:
  void check(bool succeeded) const;

  std::filesystem::path path_;
  std::filesystem::path draft_;
  std::FILE* stream_ = nullptr;
};

// For a signal handler: removes what this process has not yet committed.
void remove_drafts();

void write_file(const std::filesystem::path& path, std::string_view bytes);
// For use before long work. It leaves the file as it is, and does not open a device or pipe.
void require_writable(const std::filesystem::path& path);

}  // namespace launchsim
