# Writes the version and the rule pages to GENERATED_DIR, for the program to include.

set(GENERATED_DIR ${PROJECT_BINARY_DIR}/generated)

file(CONFIGURE OUTPUT ${GENERATED_DIR}/version.h CONTENT [[
#pragma once

#include <string_view>

namespace crl {
inline constexpr std::string_view kVersion = "@PROJECT_VERSION@";
}
]] @ONLY)

file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/rules/*.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})
set(rule_pages "")
foreach(page IN LISTS pages)
  cmake_path(GET page STEM name)
  file(READ ${page} text)
  string(APPEND rule_pages "{\"${name}\", R\"page(${text})page\"},\n")
endforeach()
file(CONFIGURE OUTPUT ${GENERATED_DIR}/rule_pages.inc CONTENT "@rule_pages@" @ONLY)
