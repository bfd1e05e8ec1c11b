#include "sim/page/study_pages.h"

#include <nlohmann/json.hpp>

#include "sim/page/html.h"

namespace launchsim::page {

std::string sweep_page(std::string_view summary, std::size_t runs, bool passed) {
  constexpr std::size_t most_bytes = 4'000'000;
  const std::string_view kept = summary.substr(0, summary.rfind('\n', most_bytes) + 1);
  return html_page({{"summary", kept}, {"cut_short", kept != summary}, {"runs", runs}, {"passed", passed}}, {"sweep"});
}

std::string campaign_page(const Json& result) { return html_page(result, {"campaign"}); }

}  // namespace launchsim::page
