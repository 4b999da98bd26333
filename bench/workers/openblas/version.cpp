#include <cblas.h>

#include "worker.hpp"

std::string version() {
  const std::string config = openblas_get_config();  // "OpenBLAS VERSION OPTIONS..."
  return config.substr(0, config.find(' ', config.find(' ') + 1)) + ", " + openblas_get_corename();
}
