// libFuzzer's entry: fuzz_parsers FOLDER/NAME fuzzes the parser of that name, with that folder as its corpus.
#include <cstdint>
#include <filesystem>

#include "sim/formats/files.h"
#include "sim/formats/form.h"
#include "tests/parsers/parsers.h"

namespace {
const launchsim::testing::Parser* chosen_parser = nullptr;
}

extern "C" int LLVMFuzzerInitialize(const int* argc, char*** argv) {
  using namespace launchsim;
  ensure(*argc > 1, "the first argument is the corpus");
  const std::filesystem::path corpus = (*argv)[1];
  std::vector<std::string_view> names;
  for (const testing::Parser& parser : testing::parsers()) names.push_back(parser.name);
  chosen_parser = &testing::parsers()[position_of("parser", corpus.filename().string(), names)];
  std::filesystem::create_directories(corpus);
  int number = 0;
  for (const std::string& sample : chosen_parser->samples) write_file(corpus / std::to_string(++number), sample);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  chosen_parser->accepts(std::string(data, data + size));
  return 0;
}
