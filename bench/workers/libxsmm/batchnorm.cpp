// LIBXSMM's fused batch norm, which has blocked layouts only.
#include "batchnorm.hpp"

#include <libxsmm.h>
#include <omp.h>

#include <algorithm>
#include <memory>
#include <stdexcept>

namespace {

void check(libxsmm_dnn_err_t status) {
  if (status != LIBXSMM_DNN_SUCCESS) throw std::runtime_error(libxsmm_dnn_get_error(status));
}

// A Layer owns a LIBXSMM handle and the tensors bound to it.
class Layer {
 public:
  Layer(const BatchNorm& bn, int operations) {
    libxsmm_dnn_fusedbatchnorm_desc d = {};
    d.partN = d.fullN = bn.n;
    d.C = bn.c, d.H = bn.h, d.W = bn.w;
    d.u = d.v = 1;
    d.threads = omp_get_max_threads();
    d.datatype_in = d.datatype_out = bn.bf16 ? LIBXSMM_DNN_DATATYPE_BF16 : LIBXSMM_DNN_DATATYPE_F32;
    d.datatype_stats = LIBXSMM_DNN_DATATYPE_F32;
    d.buffer_format = LIBXSMM_DNN_TENSOR_FORMAT_LIBXSMM;
    d.fuse_order = LIBXSMM_DNN_FUSEDBN_ORDER_BN_ELTWISE_RELU;
    d.fuse_ops = libxsmm_dnn_fusedbatchnorm_fuse_op(operations);

    // The target at creation sets the widest block, 32 or 64, and the target at
    // execution picks the code. Lowering the first lets both blocks compete.
    const int target = libxsmm_get_target_archid();
    if (bn.block < 64) libxsmm_set_target_archid(std::min(target, LIBXSMM_X86_AVX2));
    handle_ = libxsmm_dnn_create_fusedbatchnorm(d, &status_);
    libxsmm_set_target_archid(target);
    check(status_);
    const size_t bytes = libxsmm_dnn_fusedbatchnorm_get_scratch_size(handle_, &status_);
    check(libxsmm_dnn_fusedbatchnorm_bind_scratch(handle_, scratch(bytes).data));
  }

  Layer(const Layer&) = delete;

  ~Layer() {
    for (libxsmm_dnn_tensor* tensor : tensors_) libxsmm_dnn_destroy_tensor(tensor);
    libxsmm_dnn_destroy_fusedbatchnorm(handle_);
  }

  // block returns the channel block that LIBXSMM chose.
  int block() { return layout(LIBXSMM_DNN_REGULAR_INPUT)->dim_size[0]; }

  void bind(libxsmm_dnn_tensor_type role, Tensor tensor) {
    tensors_.push_back(libxsmm_dnn_link_tensor(layout(role).get(), tensor.data, &status_));
    check(status_);
    check(libxsmm_dnn_fusedbatchnorm_bind_tensor(handle_, tensors_.back(), role));
  }

  void execute(libxsmm_dnn_compute_kind kind) const {
    if (omp_get_max_threads() == 1) return check(libxsmm_dnn_fusedbatchnorm_execute_st(handle_, kind, 0, 0));
#pragma omp parallel
    check(libxsmm_dnn_fusedbatchnorm_execute_st(handle_, kind, 0, omp_get_thread_num()));
  }

 private:
  std::shared_ptr<libxsmm_dnn_tensor_datalayout> layout(libxsmm_dnn_tensor_type role) {
    auto* created = libxsmm_dnn_fusedbatchnorm_create_tensor_datalayout(handle_, role, &status_);
    check(status_);
    return {created, libxsmm_dnn_destroy_tensor_datalayout};
  }

  libxsmm_dnn_fusedbatchnorm* handle_;
  libxsmm_dnn_err_t status_;
  std::vector<libxsmm_dnn_tensor*> tensors_;
};

// uses_mask reports whether the ReLU's gate is a mask. If not, it is y itself.
bool uses_mask(const BatchNorm& bn) {
  // Given a mask, the generic bf16 backward code sums dy before it gates it.
  const bool generic = libxsmm_get_target_archid() < LIBXSMM_X86_AVX512 || bn.block < 16;
  const bool wrong = generic && bn.bf16 && bn.backward;
  return bn.relu && !bn.inference && !wrong;
}

int operations(const BatchNorm& bn) {
  const int norm = bn.inference ? LIBXSMM_DNN_FUSEDBN_OPS_BNSCALE : LIBXSMM_DNN_FUSEDBN_OPS_BN;
  const int relu = uses_mask(bn) ? LIBXSMM_DNN_FUSEDBN_OPS_RELU_WITH_MASK : LIBXSMM_DNN_FUSEDBN_OPS_RELU;
  return norm | (bn.relu ? relu : 0) | (bn.residual ? LIBXSMM_DNN_FUSEDBN_OPS_ELTWISE : 0);
}

// new_mask has a byte an element, as the generic code needs. The AVX-512 code uses a bit.
Tensor new_mask(const BatchNorm& bn) { return scratch(size_t(bn.n) * bn.c * bn.h * bn.w); }

// gate_mask returns the mask that says where y is positive, by passing y
// through a forward step that changes nothing. A real one would round
// differently from ours, and open a few other gates.
Tensor gate_mask(const BatchNorm& bn) {
  const Tensor mask = new_mask(bn), zeros = scratch_floats(bn.c, 0), ones = scratch_floats(bn.c, 1);
  Layer identity(bn, LIBXSMM_DNN_FUSEDBN_OPS_BNSCALE_RELU_WITH_MASK);
  identity.bind(LIBXSMM_DNN_REGULAR_INPUT, bn.tensor("y"));
  identity.bind(LIBXSMM_DNN_REGULAR_OUTPUT, bn.tensor("dx"));
  identity.bind(LIBXSMM_DNN_REGULAR_CHANNEL_GAMMA, ones);
  identity.bind(LIBXSMM_DNN_REGULAR_CHANNEL_BETA, zeros);
  identity.bind(LIBXSMM_DNN_CHANNEL_EXPECTVAL, zeros);
  identity.bind(LIBXSMM_DNN_CHANNEL_RCPSTDDEV, ones);
  identity.bind(LIBXSMM_DNN_CHANNEL_VARIANCE, ones);
  identity.bind(LIBXSMM_DNN_RELU_MASK, mask);
  identity.execute(LIBXSMM_DNN_COMPUTE_KIND_FWD);
  return mask;
}

void bind_forward(Layer& layer, const BatchNorm& bn) {
  layer.bind(LIBXSMM_DNN_REGULAR_CHANNEL_BETA, bn.tensor("beta"));
  layer.bind(LIBXSMM_DNN_CHANNEL_VARIANCE, scratch_floats(bn.c, 0));
  if (bn.residual) layer.bind(LIBXSMM_DNN_REGULAR_INPUT_ADD, bn.tensor("residual"));
  if (uses_mask(bn)) layer.bind(LIBXSMM_DNN_RELU_MASK, new_mask(bn));
}

void bind_backward(Layer& layer, const BatchNorm& bn) {
  // With a ReLU, LIBXSMM gates dy in place.
  layer.bind(LIBXSMM_DNN_GRADIENT_OUTPUT, bn.relu ? scratch_copy(bn.tensor("dy")) : bn.tensor("dy"));
  layer.bind(LIBXSMM_DNN_GRADIENT_INPUT, bn.tensor("dx"));
  layer.bind(LIBXSMM_DNN_GRADIENT_CHANNEL_GAMMA, bn.tensor("dgamma"));
  layer.bind(LIBXSMM_DNN_GRADIENT_CHANNEL_BETA, bn.tensor("dbeta"));
  if (bn.residual) layer.bind(LIBXSMM_DNN_GRADIENT_INPUT_ADD, bn.tensor("dresidual"));
  if (uses_mask(bn)) layer.bind(LIBXSMM_DNN_RELU_MASK, gate_mask(bn));
}

std::vector<Way> prepare(const Request& request) {
  const BatchNorm bn(request);
  if (bn.word("layout") != "blocked") return {};
  const auto layer = std::make_shared<Layer>(bn, operations(bn));
  if (layer->block() != bn.block) return {};

  layer->bind(LIBXSMM_DNN_REGULAR_INPUT, bn.tensor("x"));
  layer->bind(LIBXSMM_DNN_REGULAR_OUTPUT, bn.tensor("y"));
  layer->bind(LIBXSMM_DNN_REGULAR_CHANNEL_GAMMA, bn.tensor("gamma"));
  layer->bind(LIBXSMM_DNN_CHANNEL_EXPECTVAL, bn.tensor(bn.inference ? "running_mean" : "mean"));
  layer->bind(LIBXSMM_DNN_CHANNEL_RCPSTDDEV, bn.inference ? bn.invstd_of(bn.tensor("running_var")) : bn.tensor("invstd"));
  (bn.backward ? bind_backward : bind_forward)(*layer, bn);
  const auto kind = bn.backward ? LIBXSMM_DNN_COMPUTE_KIND_BWD : LIBXSMM_DNN_COMPUTE_KIND_FWD;
  return {{"fusedbatchnorm", [=] { layer->execute(kind); }}};
}

const Registration registration("batchnorm", prepare);

}  // namespace
