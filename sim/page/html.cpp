#include "sim/page/html.h"

#include <algorithm>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/core.h>

#include "sim/formats/embedded.h"
#include "sim/report/json_text.h"

namespace launchsim::page {
namespace {

constexpr EmbeddedFile web_files[] = {
#include "web_files.inc"
};

std::string_view web_file(std::string_view name) {
  return std::ranges::find(web_files, name, &EmbeddedFile::name)->text;
}

std::string script_element(std::string_view name) { return fmt::format("<script>\n{}</script>\n", web_file(name)); }

}  // namespace

std::string html_page(const Json& data, std::initializer_list<std::string_view> scripts) {
  std::string code = script_element("d3.min") + script_element("elements");
  for (const std::string_view name : scripts) code += script_element(name);
  // With no '<' in it, the data cannot end its element. The scripts put it into the page only as text.
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width">
<title>launchsim</title>
<style>
{}</style>
<main></main>
<noscript>This page is drawn by JavaScript.</noscript>
<script id="data" type="application/json">{}</script>
{}</html>
)",
                     web_file("style"), boost::replace_all_copy(json_text(data), "<", "\\u003c"), code);
}

}  // namespace launchsim::page
