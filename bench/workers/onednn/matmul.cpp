// oneDNN's products: its BLAS-like calls and the matmul primitive.
#include "onednn.hpp"
#include "product.hpp"

namespace {

using dnnl::memory;
using tag = memory::format_tag;

memory::desc matrix(int rows, int cols, const std::string& type, bool trans = false) {
  return {{rows, cols}, data_type(type), trans ? tag::ba : tag::ab};
}

// rearranged returns a copy of t in another layout.
Tensor rearranged(Tensor t, const memory::desc& from, const memory::desc& to) {
  const Tensor result = scratch(to.get_size());
  Step(dnnl::reorder::primitive_desc(engine(), from, engine(), to), {{DNNL_ARG_FROM, t}, {DNNL_ARG_TO, result}})();
  return result;
}

// Extras are what a primitive does besides multiplying.
struct Extras {
  dnnl::primitive_attr attributes;
  memory::desc bias;
  Arguments arguments;

  void add_zero_point(int operand, int32_t value) {
    if (value == 0) return;
    attributes.set_zero_points_mask(operand, 0);
    const Tensor t = arguments[DNNL_ARG_ATTR_ZERO_POINTS | operand] = scratch(sizeof value);
    *reinterpret_cast<int32_t*>(t.data) = value;
  }
};

// add_primitive adds the primitive unless it is a reference loop. With reorder
// it chooses the weights' layout.
void add_primitive(std::vector<Way>& ways, const Product& p, Extras extras, bool reorder) {
  const memory::desc plain = matrix(p.k, p.n, p.b_type, p.trans_b), any({p.k, p.n}, data_type(p.b_type), tag::any);
  const bool allow_empty = true;
  const dnnl::matmul::primitive_desc descriptor(engine(), matrix(p.m, p.k, p.a_type, p.trans_a), reorder ? any : plain,
                                                extras.bias, matrix(p.m, p.n, p.c_type), extras.attributes, allow_empty);
  if (!descriptor) return;
  const std::string name = descriptor.impl_info_str();
  if (name.rfind("ref", 0) == 0) return;
  const Tensor weights = reorder ? rearranged(p.b, plain, descriptor.weights_desc()) : p.b;
  extras.arguments.insert({{DNNL_ARG_SRC, p.a}, {DNNL_ARG_WEIGHTS, weights}, {DNNL_ARG_DST, p.c}});
  ways.push_back({name + (reorder ? ",reordered" : ""), Step(descriptor, extras.arguments)});
}

std::vector<Way> primitives(const Product& p, const Extras& extras) {
  std::vector<Way> ways;
  add_primitive(ways, p, extras, false);
  if (p.packed) add_primitive(ways, p, extras, true);
  return ways;
}

char transposed(bool yes) { return yes ? 'T' : 'N'; }

Way sgemm(const Product& p) {
  return {"sgemm", [p] {
            dnnl_sgemm(transposed(p.trans_a), transposed(p.trans_b), p.m, p.n, p.k, 1, p.a.floats(), p.a_stride(),
                       p.b.floats(), p.b_stride(), 0, p.c.floats(), p.n);
          }};
}

template <typename A, auto gemm>
Way integer_gemm(const Product& p, A zero_a, int8_t zero_b) {
  return {"gemm", [=] {
            const int32_t zero_c = 0;
            gemm(transposed(p.trans_a), transposed(p.trans_b), 'F', p.m, p.n, p.k, 1, reinterpret_cast<A*>(p.a.data),
                 p.a_stride(), zero_a, reinterpret_cast<int8_t*>(p.b.data), p.b_stride(), zero_b, 0,
                 reinterpret_cast<int32_t*>(p.c.data), p.n, &zero_c);
          }};
}

std::vector<Way> prepare_matmul(const Request& request) {
  const Product p(request);
  const int32_t zero_a = request.integer("zero_a"), zero_b = request.integer("zero_b");
  Extras extras;
  extras.add_zero_point(DNNL_ARG_SRC, zero_a);
  extras.add_zero_point(DNNL_ARG_WEIGHTS, zero_b);
  std::vector<Way> ways = primitives(p, extras);
  if (p.all_float32()) ways.push_back(sgemm(p));
  if (p.a_type == "u8" && p.b_type == "i8") ways.push_back(integer_gemm<uint8_t, dnnl_gemm_u8s8s32>(p, zero_a, zero_b));
  // Its signed form has no fast code for zero points.
  if (p.a_type == "i8" && p.b_type == "i8" && zero_a == 0 && zero_b == 0) {
    ways.push_back(integer_gemm<int8_t, dnnl_gemm_s8s8s32>(p, 0, 0));
  }
  return ways;
}

std::vector<Way> prepare_linear(const Request& request) {
  const Product p(request);
  Extras extras{{}, matrix(1, p.n, "f32"), {{DNNL_ARG_BIAS, request.tensor("bias")}}};
  dnnl::post_ops gelu;
  gelu.append_eltwise(dnnl::algorithm::eltwise_gelu_erf, 0, 0);
  extras.attributes.set_post_ops(gelu);
  return primitives(p, extras);
}

const Registration products("matmul", prepare_matmul), linears("linear", prepare_linear);

}  // namespace
