// LIBXSMM's generated float32 products. It is column-major, so it computes cᵀ = bᵀ·aᵀ.
#include <libxsmm.h>

#include "product.hpp"

namespace {

// The generated kernel does not tile, so it only suits matrices in cache.
constexpr long kMaxMultiplications = 256 * 256 * 256;

std::vector<Way> prepare(const Request& request) {
  const Product p(request);
  // It cannot transpose its first operand.
  if (!p.all_float32() || p.trans_b || static_cast<long>(p.m) * p.n * p.k > kMaxMultiplications) return {};
  const libxsmm_blasint lda = p.b_stride(), ldb = p.a_stride(), ldc = p.n;
  const float alpha = 1, beta = 0;
  const int flags = p.trans_a ? LIBXSMM_GEMM_FLAG_TRANS_B : LIBXSMM_GEMM_FLAG_NONE, prefetch = LIBXSMM_PREFETCH_NONE;
  const auto kernel = libxsmm_smmdispatch(p.n, p.m, p.k, &lda, &ldb, &ldc, &alpha, &beta, &flags, &prefetch);
  if (!kernel) return {};
  return {{"kernel", [=] { kernel(p.b.floats(), p.a.floats(), p.c.floats()); }}};
}

const Registration registration("matmul", prepare);

}  // namespace
