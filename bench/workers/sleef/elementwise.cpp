// SLEEF's functions for one instruction set, which spares them its dispatcher.
#include <sleef.h>

#include "vector_math.hpp"

namespace {

const std::string kIsa = kLanes == 16 ? "avx512f" : "avx2";

std::vector<Way> prepare(const Request& request) {
  static void* const library = open_library("libsleef.so.3");
  // The 1-ULP class, or else the most accurate: 0.5 ULP for hypot and 1.5 for erfc.
  for (const std::string accuracy : {"u10", "u05", "u15"}) {
    const std::string name = "Sleef_" + request.word("function") + "f" + std::to_string(kLanes) + "_" + accuracy + kIsa;
    if (void* function = dlsym(library, name.c_str())) return {{accuracy, map_function(function, request)}};
  }
  return {};
}

const Registration registration("elementwise", prepare);

}  // namespace

std::string version() {
  return "SLEEF " + std::to_string(SLEEF_VERSION_MAJOR) + "." + std::to_string(SLEEF_VERSION_MINOR) + "." +
         std::to_string(SLEEF_VERSION_PATCHLEVEL) + ", " + kIsa;
}
