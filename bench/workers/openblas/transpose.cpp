// OpenBLAS's transposes, which exist for float32 and float64.
#include "transpose.hpp"

#include <cblas.h>

namespace {

// Either order describes the same work, and each has a kernel of its own.
template <typename T, auto omatcopy, auto imatcopy>
Way way(const Transpose& t, CBLAS_ORDER order) {
  const bool by_rows = order == CblasRowMajor;
  const std::string suffix = by_rows ? ",row-major" : ",column-major";
  const int m = by_rows ? t.rows : t.cols, n = by_rows ? t.cols : t.rows;
  T* src = reinterpret_cast<T*>(t.src.data);
  T* dst = reinterpret_cast<T*>(t.dst.data);
  if (t.in_place()) {
    return {"imatcopy" + suffix, [=] { imatcopy(order, CblasTrans, m, n, 1, dst, t.src_stride, t.dst_stride); }};
  }
  return {"omatcopy" + suffix, [=] { omatcopy(order, CblasTrans, m, n, 1, src, t.src_stride, dst, t.dst_stride); }};
}

std::vector<Way> prepare(const Request& request) {
  const Transpose t(request);
  std::vector<Way> ways;
  for (const CBLAS_ORDER order : {CblasRowMajor, CblasColMajor}) {
    if (t.type == "f32") ways.push_back(way<float, cblas_somatcopy, cblas_simatcopy>(t, order));
    if (t.type == "f64") ways.push_back(way<double, cblas_domatcopy, cblas_dimatcopy>(t, order));
  }
  return ways;
}

const Registration registration("transpose", prepare);

}  // namespace
