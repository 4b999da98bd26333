// What the C++ workers share. The protocol is described at peers.Worker.
#pragma once

#include <cstddef>
#include <functional>
#include <istream>
#include <map>
#include <string>
#include <vector>

// A Tensor is a flat array in the memory shared with the driver.
struct Tensor {
  char* data;
  size_t bytes;

  float* floats() const { return reinterpret_cast<float*>(data); }
  size_t count() const { return bytes / sizeof(float); }  // of floats
};

// A Request holds the arguments of an operation. A missing one throws.
class Request {
 public:
  Request(std::istream& words, char* arena);

  const std::string& word(const std::string& key) const;
  long integer(const std::string& key) const { return std::stol(word(key)); }
  float real(const std::string& key) const { return std::stof(word(key)); }
  bool flag(const std::string& key) const { return word(key) == "true"; }
  Tensor tensor(const std::string& key) const { return tensors(key).at(0); }
  std::vector<Tensor> tensors(const std::string& key) const;

 private:
  std::map<std::string, std::string> args_;
  char* arena_;
};

// A Way is one method of carrying out a request.
struct Way {
  std::string name;  // without spaces
  // call is what gets timed.
  std::function<void()> call;
  // publish, if set, moves a call's results into the request's tensors.
  std::function<void()> publish = nullptr;
};

// An Adapter returns a library's ways to carry out a request: none if it lacks the case.
using Adapter = std::vector<Way> (*)(const Request&);

// A Registration at file scope makes an adapter handle the operation op.
struct Registration {
  Registration(const std::string& op, Adapter adapter);
};

// copy copies a tensor to another of the same size.
void copy(Tensor to, Tensor from);

// scratch returns zeroed, page-aligned memory that lasts as long as the row.
Tensor scratch(size_t bytes);

// scratch_copy returns a private copy of an input that a library overwrites.
Tensor scratch_copy(Tensor input);

// scratch_floats returns count copies of value.
Tensor scratch_floats(size_t count, float value);

// version names the library and its instruction set. Each worker defines it.
std::string version();
