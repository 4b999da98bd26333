// The main loop of the C++ workers.
#include "worker.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <iostream>
#include <sstream>
#include <stdexcept>

namespace {

constexpr int kArenaFile = 3;

std::vector<Way> ways;
std::vector<Tensor> scratch_tensors;

// A function, so that it exists before the first Registration needs it.
std::map<std::string, Adapter>& adapters() {
  static std::map<std::string, Adapter> by_op;
  return by_op;
}

char* map_memory(size_t bytes, int flags, int file) {
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, flags, file, 0);
  if (memory == MAP_FAILED) throw std::runtime_error(std::string("mmap: ") + std::strerror(errno));
  return static_cast<char*>(memory);
}

std::string prepare(std::istream& words, char* arena) {
  std::string op, names;
  words >> op;
  const auto adapter = adapters().find(op);
  if (adapter == adapters().end()) return "";
  for (const Way& way : adapter->second(Request(words, arena))) {
    names += way.name + " ";
    ways.push_back(way);
  }
  return names;
}

long nanoseconds(const Way& way, long warmups, long calls) {
  for (long i = 0; i < warmups; i++) way.call();
  const auto start = std::chrono::steady_clock::now();
  for (long i = 0; i < calls; i++) way.call();
  return std::chrono::nanoseconds(std::chrono::steady_clock::now() - start).count();
}

void clear() {
  ways.clear();
  for (const Tensor& t : scratch_tensors) munmap(t.data, t.bytes);
  scratch_tensors.clear();
}

std::string answer(const std::string& line, char* arena) {
  std::istringstream words(line);
  std::string command;
  words >> command;
  if (command == "version") return version();
  if (command == "prepare") return prepare(words, arena);
  if (command == "clear") {
    clear();
    return "";
  }
  long index = 0, warmups = 0, calls = 0;
  words >> index >> warmups >> calls;
  const Way& way = ways.at(index);
  if (command == "time") return std::to_string(nanoseconds(way, warmups, calls));
  if (command != "compute") throw std::runtime_error("unknown command " + command);
  way.call();
  if (way.publish) way.publish();
  return "";
}

}  // namespace

Request::Request(std::istream& words, char* arena) : arena_(arena) {
  for (std::string arg; words >> arg;) {
    const size_t equals = arg.find('=');
    args_[arg.substr(0, equals)] = arg.substr(equals + 1);
  }
}

const std::string& Request::word(const std::string& key) const {
  const auto arg = args_.find(key);
  if (arg == args_.end()) throw std::runtime_error("the request has no " + key);
  return arg->second;
}

std::vector<Tensor> Request::tensors(const std::string& key) const {
  std::vector<Tensor> found;
  std::istringstream list(word(key));
  for (std::string item; std::getline(list, item, ',');) {
    found.push_back({arena_ + std::stoul(item), std::stoul(item.substr(item.find(':') + 1))});
  }
  return found;
}

Registration::Registration(const std::string& op, Adapter adapter) { adapters()[op] = adapter; }

void copy(Tensor to, Tensor from) { std::memcpy(to.data, from.data, to.bytes); }

Tensor scratch(size_t bytes) {
  return scratch_tensors.emplace_back(Tensor{map_memory(bytes, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1), bytes});
}

Tensor scratch_copy(Tensor input) {
  const Tensor t = scratch(input.bytes);
  copy(t, input);
  return t;
}

Tensor scratch_floats(size_t count, float value) {
  const Tensor t = scratch(count * sizeof value);
  std::fill_n(t.floats(), count, value);
  return t;
}

int main() try {
  char* arena = map_memory(lseek(kArenaFile, 0, SEEK_END), MAP_SHARED, kArenaFile);
  for (std::string line; std::getline(std::cin, line);) std::cout << answer(line, arena) << std::endl;
  clear();
} catch (const std::exception& e) {
  std::cerr << e.what() << '\n';
  return 1;
}
