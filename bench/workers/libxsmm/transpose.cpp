// LIBXSMM's transposes. It is column-major, so its m is our cols.
#include "transpose.hpp"

#include <libxsmm.h>

namespace {

// The generated kernel does not tile, so it only suits matrices in cache.
constexpr long kMaxKernelElements = 256 * 256;

// kernel returns the code generated for t's shape, or null.
libxsmm_xtransfunction kernel(const Transpose& t) {
  if (static_cast<long>(t.rows) * t.cols > kMaxKernelElements) return nullptr;
  libxsmm_descriptor_blob blob;
  return libxsmm_dispatch_trans(libxsmm_trans_descriptor_init(&blob, t.size, t.cols, t.rows, t.dst_stride));
}

std::vector<Way> prepare(const Request& request) {
  const Transpose t(request);
  if (t.in_place()) return {{"itrans", [t] { libxsmm_itrans(t.dst.data, t.size, t.cols, t.rows, t.dst_stride); }}};
  std::vector<Way> ways = {
      {"otrans", [t] { libxsmm_otrans(t.dst.data, t.src.data, t.size, t.cols, t.rows, t.src_stride, t.dst_stride); }}};
  if (const libxsmm_xtransfunction generated = kernel(t)) {
    const unsigned ldi = t.src_stride, ldo = t.dst_stride;
    ways.push_back({"kernel", [=] { generated(t.src.data, &ldi, t.dst.data, &ldo); }});
  }
  return ways;
}

const Registration registration("transpose", prepare);

}  // namespace
