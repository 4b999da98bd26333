#include <libxsmm.h>

#include "worker.hpp"

std::string version() {
  libxsmm_init();
  const bool avx512 = libxsmm_get_target_archid() >= LIBXSMM_X86_AVX512;
  return std::string("LIBXSMM " LIBXSMM_VERSION ", ") + libxsmm_get_target_arch() + (avx512 ? " (AVX-512)" : "");
}
