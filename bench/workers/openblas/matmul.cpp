// OpenBLAS's float32 products.
#include <cblas.h>

#include "product.hpp"

namespace {

CBLAS_TRANSPOSE transposed(bool yes) { return yes ? CblasTrans : CblasNoTrans; }

// gemv multiplies a matrix of outputs × k, or one that holds its transpose, by x.
Way gemv(const Product& p, Tensor matrix, bool trans, int outputs, Tensor x) {
  const int rows = trans ? p.k : outputs, cols = trans ? outputs : p.k;
  return {"sgemv", [=] {
            cblas_sgemv(CblasRowMajor, transposed(trans), rows, cols, 1, matrix.floats(), cols, x.floats(), 1, 0,
                        p.c.floats(), 1);
          }};
}

std::vector<Way> prepare(const Request& request) {
  const Product p(request);
  if (!p.all_float32()) return {};
  std::vector<Way> ways = {{"sgemm", [p] {
                              cblas_sgemm(CblasRowMajor, transposed(p.trans_a), transposed(p.trans_b), p.m, p.n, p.k, 1,
                                          p.a.floats(), p.a_stride(), p.b.floats(), p.b_stride(), 0, p.c.floats(), p.n);
                            }}};
  if (p.m == 1) ways.push_back(gemv(p, p.b, !p.trans_b, p.n, p.a));
  if (p.n == 1) ways.push_back(gemv(p, p.a, p.trans_a, p.m, p.b));
  return ways;
}

const Registration registration("matmul", prepare);

}  // namespace
