// glibc's vector functions, which a compiler calls when it vectorises a loop.
#include <gnu/libc-version.h>

#include "vector_math.hpp"

namespace {

std::vector<Way> prepare(const Request& request) {
  static void* const library = open_library("libmvec.so.1");
  // The vector ABI's name: the instruction set, the lanes, and a v for each argument.
  const std::string variant = (kLanes == 16 ? "_ZGVeN16" : "_ZGVdN8") + std::string(request.tensors("inputs").size(), 'v');
  const std::string name = variant + "_" + request.word("function") + "f";
  if (void* function = dlsym(library, name.c_str())) return {{name, map_function(function, request)}};
  return {};
}

const Registration registration("elementwise", prepare);

}  // namespace

std::string version() {
  return std::string("libmvec of glibc ") + gnu_get_libc_version() + (kLanes == 16 ? ", AVX-512" : ", AVX2");
}
