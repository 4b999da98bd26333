// oneDNN's batch norm: each optimised implementation, with the ReLU fused and
// as a step of its own. On CPUs oneDNN does not fuse the residual.
#include "batchnorm.hpp"

#include <set>

#include "onednn.hpp"

namespace {

using dnnl::algorithm;
using dnnl::memory;
using dnnl::prop_kind;
using Flags = dnnl::normalization_flags;
using Forward = dnnl::batch_normalization_forward::primitive_desc;
using Backward = dnnl::batch_normalization_backward::primitive_desc;

constexpr bool kAllowEmpty = true;

memory::data_type data_type(const BatchNorm& bn) { return bn.bf16 ? memory::data_type::bf16 : memory::data_type::f32; }

memory::format_tag format(const BatchNorm& bn) {
  if (bn.word("layout") == "nchw") return memory::format_tag::nchw;
  if (bn.word("layout") == "nhwc") return memory::format_tag::nhwc;
  if (bn.block == 8) return memory::format_tag::nChw8c;
  if (bn.block == 16) return memory::format_tag::nChw16c;
  return memory::format_tag::undef;
}

memory::desc shaped(const BatchNorm& bn) { return {{bn.n, bn.c, bn.h, bn.w}, data_type(bn), format(bn)}; }

// Elementwise steps need no shape, and are fastest without one.
memory::desc flat(const BatchNorm& bn) {
  return {{memory::dim{bn.n} * bn.c * bn.h * bn.w}, data_type(bn), memory::format_tag::a};
}

Flags flags(const BatchNorm& bn, bool fused) {
  return Flags::use_scale | Flags::use_shift | (fused ? Flags::fuse_norm_relu : Flags::none) |
         (bn.inference ? Flags::use_global_stats : Flags::none);
}

Forward describe_forward(const BatchNorm& bn, Flags flags) {
  const prop_kind kind = bn.inference ? prop_kind::forward_inference : prop_kind::forward_training;
  return {engine(), kind, shaped(bn), shaped(bn), bn.epsilon, flags, {}, kAllowEmpty};
}

// seek advances a descriptor to the named implementation, if it has it.
bool seek(dnnl::primitive_desc& descriptor, const std::string& name) {
  if (!descriptor) return false;
  while (descriptor.impl_info_str() != name) {
    if (!descriptor.next_impl()) return false;
  }
  return true;
}

// implementations names oneDNN's own choice, such as "bnorm_jit:avx512_core",
// and the best of each other kind of JIT code, which is sometimes faster. The
// reference loop is left out, since it takes seconds.
std::vector<std::string> implementations(Forward descriptor) {
  std::vector<std::string> names;
  std::set<std::string> kinds;
  for (bool more = bool(descriptor); more; more = descriptor.next_impl()) {
    const std::string name = descriptor.impl_info_str(), kind = name.substr(0, name.find(':'));
    const bool wanted = names.empty() ? kind.find("ref") == kind.npos : kind.find("jit") != kind.npos;
    if (wanted && kinds.insert(kind).second) names.push_back(name);
  }
  return names;
}

dnnl::eltwise_forward::primitive_desc describe_relu(const BatchNorm& bn) {
  return {engine(), prop_kind::forward_training, algorithm::eltwise_relu_use_dst_for_bwd, flat(bn), flat(bn), 0.0f};
}

// unfused_tail adds the residual, if any, and applies the ReLU, in place.
Step unfused_tail(const BatchNorm& bn) {
  const Tensor y = bn.tensor("y");
  if (!bn.residual) return {describe_relu(bn), {{DNNL_ARG_SRC, y}, {DNNL_ARG_DST, y}}};
  dnnl::post_ops relu;
  relu.append_eltwise(algorithm::eltwise_relu, 0, 0);
  dnnl::primitive_attr attributes;
  attributes.set_post_ops(relu);
  return {dnnl::binary::primitive_desc(engine(), algorithm::binary_add, flat(bn), flat(bn), flat(bn), attributes),
          {{DNNL_ARG_SRC_0, y}, {DNNL_ARG_SRC_1, bn.tensor("residual")}, {DNNL_ARG_DST, y}}};
}

Way forward(const BatchNorm& bn, const std::string& implementation, bool fused) {
  Forward descriptor = describe_forward(bn, flags(bn, fused));
  if (!seek(descriptor, implementation)) return {};
  const Tensor variance = bn.inference ? bn.tensor("running_var") : scratch_floats(bn.c, 0);
  Arguments arguments = {
      {DNNL_ARG_SRC, bn.tensor("x")},
      {DNNL_ARG_DST, bn.tensor("y")},
      {DNNL_ARG_SCALE, bn.tensor("gamma")},
      {DNNL_ARG_SHIFT, bn.tensor("beta")},
      {DNNL_ARG_MEAN, bn.tensor(bn.inference ? "running_mean" : "mean")},
      {DNNL_ARG_VARIANCE, variance},
  };
  if (const size_t bytes = descriptor.workspace_desc().get_size()) arguments[DNNL_ARG_WORKSPACE] = scratch(bytes);
  std::vector<Step> steps = {{descriptor, arguments}};
  if (bn.relu && !fused) steps.push_back(unfused_tail(bn));

  Way way = {implementation, in_order(steps)};
  if (!bn.inference) way.publish = [=] { copy(bn.tensor("invstd"), bn.invstd_of(variance)); };
  return way;
}

// gate_workspace returns the workspace that says where y is positive, by
// passing y through a forward step that changes nothing. A real one would round
// differently from ours, and open a few other gates.
Tensor gate_workspace(const BatchNorm& bn, const Forward& identity) {
  const Tensor workspace = scratch(identity.workspace_desc().get_size());
  Step(identity, {{DNNL_ARG_SRC, bn.tensor("y")},
                  {DNNL_ARG_DST, bn.tensor("dx")},
                  {DNNL_ARG_MEAN, scratch_floats(bn.c, 0)},
                  {DNNL_ARG_VARIANCE, scratch_floats(bn.c, 1)},
                  {DNNL_ARG_WORKSPACE, workspace}})();
  return workspace;
}

Way backward(const BatchNorm& bn, const std::string& implementation, bool fused) {
  Forward identity = describe_forward(bn, Flags::use_global_stats | (fused ? Flags::fuse_norm_relu : Flags::none));
  if (!seek(identity, implementation)) return {};
  Backward descriptor(engine(), prop_kind::backward, shaped(bn), shaped(bn), shaped(bn), bn.epsilon, flags(bn, fused),
                      identity, {}, kAllowEmpty);
  if (!seek(descriptor, implementation)) return {};

  std::vector<Step> steps;
  Tensor gradient = bn.tensor("dy");
  if (bn.relu && !fused) {
    gradient = scratch_copy(gradient);  // gated in place, which makes it dresidual too
    const dnnl::eltwise_backward::primitive_desc gate(engine(), algorithm::eltwise_relu_use_dst_for_bwd, flat(bn),
                                                      flat(bn), flat(bn), 0.0f, describe_relu(bn));
    steps.push_back({gate, {{DNNL_ARG_DST, bn.tensor("y")}, {DNNL_ARG_DIFF_DST, gradient}, {DNNL_ARG_DIFF_SRC, gradient}}});
  }
  Arguments arguments = {
      {DNNL_ARG_SRC, bn.tensor("x")},
      {DNNL_ARG_DIFF_DST, gradient},
      {DNNL_ARG_DIFF_SRC, bn.tensor("dx")},
      {DNNL_ARG_SCALE, bn.tensor("gamma")},
      {DNNL_ARG_DIFF_SCALE, bn.tensor("dgamma")},
      {DNNL_ARG_DIFF_SHIFT, bn.tensor("dbeta")},
      {DNNL_ARG_MEAN, bn.tensor("mean")},
      {DNNL_ARG_VARIANCE, bn.variance_of(bn.tensor("invstd"))},
  };
  if (fused) arguments[DNNL_ARG_WORKSPACE] = gate_workspace(bn, identity);
  steps.push_back({descriptor, arguments});

  Way way = {implementation, in_order(steps)};
  if (bn.residual) way.publish = [=] { copy(bn.tensor("dresidual"), gradient); };
  return way;
}

std::vector<Way> prepare(const Request& request) {
  const BatchNorm bn(request);
  if (format(bn) == memory::format_tag::undef) return {};
  std::vector<Way> ways;
  for (const bool fused : {true, false}) {
    if (fused && (!bn.relu || bn.residual)) continue;
    for (const std::string& implementation : implementations(describe_forward(bn, flags(bn, fused)))) {
      Way way = (bn.backward ? backward : forward)(bn, implementation, fused);
      if (fused) way.name += ",fused";
      if (way.call) ways.push_back(way);
    }
  }
  return ways;
}

const Registration registration("batchnorm", prepare);

}  // namespace
