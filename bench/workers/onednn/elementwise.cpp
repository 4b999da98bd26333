// oneDNN's activations.
#include "onednn.hpp"

namespace {

using dnnl::algorithm;
using dnnl::memory;

const std::map<std::string, algorithm> kAlgorithms = {
    {"sigmoid", algorithm::eltwise_logistic},
    {"gelu", algorithm::eltwise_gelu_erf},
    {"silu", algorithm::eltwise_swish},
    {"softplus", algorithm::eltwise_soft_relu},
};

std::vector<Way> prepare(const Request& request) {
  const auto found = kAlgorithms.find(request.word("function"));
  if (found == kAlgorithms.end()) return {};
  const Tensor dst = request.tensor("dst");
  const memory::desc flat({static_cast<memory::dim>(dst.count())}, memory::data_type::f32, memory::format_tag::a);
  const float alpha = 1;  // swish and soft_relu scale their argument by it
  const dnnl::eltwise_forward::primitive_desc descriptor(engine(), dnnl::prop_kind::forward_inference, found->second,
                                                         flat, flat, alpha, 0.0f);
  return {{descriptor.impl_info_str(), Step(descriptor, {{DNNL_ARG_SRC, request.tensor("inputs")}, {DNNL_ARG_DST, dst}})}};
}

const Registration registration("elementwise", prepare);

}  // namespace
