// A page that needs no network: its data as JSON, and the scripts of web/ that draw it with D3.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "sim/formats/value.h"

namespace launchsim::page {

std::string html_page(const Json& data, std::initializer_list<std::string_view> scripts);

}  // namespace launchsim::page
