// A matrix product request, as the C++ adapters read it.
#pragma once

#include "worker.hpp"

// A Product is c = a·b with c of m × n. Each matrix is row-major without gaps,
// and a transposed operand holds the transpose.
struct Product {
  explicit Product(const Request& r)
      : m(r.integer("m")),
        n(r.integer("n")),
        k(r.integer("k")),
        trans_a(r.flag("trans_a")),
        trans_b(r.flag("trans_b")),
        packed(r.flag("packed")),
        a_type(r.word("a_type")),
        b_type(r.word("b_type")),
        c_type(r.word("c_type")),
        a(r.tensor("a")),
        b(r.tensor("b")),
        c(r.tensor("c")) {}

  bool all_float32() const { return a_type == "f32" && b_type == "f32" && c_type == "f32"; }
  int a_stride() const { return trans_a ? m : k; }
  int b_stride() const { return trans_b ? k : n; }

  int m, n, k;
  bool trans_a, trans_b;
  bool packed;  // b may be rearranged beforehand
  std::string a_type, b_type, c_type;
  Tensor a, b, c;
};
