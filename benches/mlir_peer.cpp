// Times MLIR's own TargetEnvAttr on the workloads of the interning benchmark.
// Prints one "workload value" line each: ns per operation (best of several rounds), or bytes.
// `compare/` builds it against Debian's libmlir-22-dev and runs it.
#include "mlir/AsmParser/AsmParser.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVDialect.h"
#include "mlir/Dialect/SPIRV/IR/TargetAndABI.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/MLIRContext.h"
#include <chrono>
#include <cstdio>
#include <malloc.h>
#include <thread>

using namespace mlir;
using namespace mlir::spirv;

static const char *kText =
    "#spirv.target_env<#spirv.vce<v1.6, [Shader, Float16, Float64, Int8, Int16, Int64, "
    "StorageBuffer16BitAccess, StorageBuffer8BitAccess, GroupNonUniform, GroupNonUniformVote, "
    "GroupNonUniformArithmetic, GroupNonUniformBallot, GroupNonUniformShuffle, VariablePointers, "
    "DotProduct, CooperativeMatrixKHR], [SPV_KHR_16bit_storage, SPV_KHR_8bit_storage, "
    "SPV_KHR_storage_buffer_storage_class, SPV_KHR_variable_pointers, SPV_KHR_cooperative_matrix]>, "
    "api=Vulkan, AMD:DiscreteGPU:29772, #spirv.resource_limits<max_compute_shared_memory_size = 65536, "
    "max_compute_workgroup_invocations = 1024, max_compute_workgroup_size = [1024, 1024, 1024], "
    "subgroup_size = 64, min_subgroup_size = 32, max_subgroup_size = 64>>";

template <class T> static void keep(const T &value) { asm volatile("" : : "g"(&value) : "memory"); }

template <class F> static double nanos(size_t ops, F run) {
  auto start = std::chrono::steady_clock::now();
  run();
  return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count() / ops;
}

template <class F> static double best(F round) {
  double least = 1e18;
  for (int i = 0; i < 5; ++i) least = std::min(least, round());
  return least;
}

template <class F> static void probe(uint32_t count, size_t ops, F intern) {
  uint32_t state = 1;
  while (ops--) intern(((state = state * 1664525 + 1013904223) >> 8) & (count - 1));
}

struct Fixture {
  MLIRContext context;
  TargetEnvAttr sample;
  VerCapExtAttr triple;
  ResourceLimitsAttr limits;
  Fixture() {
    context.loadDialect<SPIRVDialect>();
    sample = cast<TargetEnvAttr>(parseAttribute(kText, &context));
    triple = sample.getTripleAttr();
    limits = sample.getResourceLimits();
  }
  void intern(uint32_t id) {
    keep(TargetEnvAttr::get(triple, limits, ClientAPI::Vulkan, Vendor::AMD, DeviceType::DiscreteGPU, id));
  }
  void fill(uint32_t count) { for (uint32_t id = 0; id < count; ++id) intern(id); }
  void probe(uint32_t count, size_t ops) { ::probe(count, ops, [&](uint32_t id) { intern(id); }); }
};

// Keys that vary in all six fields, built as `Keys::varied` in src/keys.rs builds them.
struct Varied : Fixture {
  struct Key { VerCapExtAttr triple; ResourceLimitsAttr limits; ClientAPI api; Vendor vendor; DeviceType type; };
  std::vector<Key> keys;
  Varied() {
    Builder builder(&context);
    for (uint32_t n = 0; n < 128; ++n)
      keys.push_back({VerCapExtAttr::get(Version(n & 3), {Capability::Shader}, ArrayRef<Extension>(), &context),
                      ResourceLimitsAttr::get(&context, 16384, 128, builder.getI32ArrayAttr({128, 128, 64}),
                                              8 << (n >> 2 & 3), std::nullopt, std::nullopt, nullptr, nullptr),
                      n & 16 ? ClientAPI::Vulkan : ClientAPI::OpenCL, n & 32 ? Vendor::AMD : Vendor::NVIDIA,
                      n & 64 ? DeviceType::DiscreteGPU : DeviceType::IntegratedGPU});
  }
  void intern(uint32_t n) {
    const Key &key = keys[n & 127];
    keep(TargetEnvAttr::get(key.triple, key.limits, key.api, key.vendor, key.type, (n >> 7) * 2654435761u));
  }
};

static size_t heap() { auto m = mallinfo2(); return m.uordblks + m.hblkhd; }

int main() {
  const uint32_t big = 1 << 20;
  const size_t ops = 1000000;
  {
    Fixture f;
    auto hits = [&](uint32_t count) { return best([&] { return nanos(ops, [&] { f.probe(count, ops); }); }); };
    f.fill(64);
    printf("hit_64 %.2f\n", hits(64));
    printf("hit_64_2threads %.2f\n", best([&] {
      return nanos(2 * ops, [&] { std::thread other([&] { f.probe(64, ops); }); f.probe(64, ops); other.join(); });
    }));
    size_t before = heap();
    for (auto [name, count] : {std::pair{"512", 512}, {"4k", 1 << 12}, {"32k", 1 << 15}, {"256k", 1 << 18}}) {
      f.fill(count);
      printf("hit_%s %.2f\n", name, hits(count));
    }
    f.fill(big);
    printf("bytes_per_entry %.1f\n", double(heap() - before) / big);
    printf("hit_1m %.2f\n", hits(big));
  }
  printf("insert_1m %.2f\n", best([&] { Fixture fresh; return nanos(big, [&] { fresh.fill(big); }); }));
  auto distinctHits = [&](const char *name, uint32_t count, auto intern) {
    for (uint32_t n = 0; n < count; ++n) intern(n);
    printf("%s %.2f\n", name, best([&] { return nanos(ops, [&] { probe(count, ops, intern); }); }));
  };
  {
    Varied varied;
    distinctHits("hit_varied_4k", 1 << 12, [&](uint32_t n) { varied.intern(n); });
    distinctHits("hit_varied_256k", 1 << 18, [&](uint32_t n) { varied.intern(n); });
  }

  Fixture f;
  std::vector<std::string> names;
  for (int n = 0; n < 4096; ++n) names.push_back("kernel_" + std::to_string(n) + "_dispatch");
  distinctHits("hit_string_4k", names.size(), [&](uint32_t n) { keep(StringAttr::get(&f.context, names[n])); });
  auto caps = llvm::to_vector(f.sample.getCapabilities());
  auto exts = llvm::to_vector(f.sample.getExtensions());
  auto timed = [](const char *name, size_t count, auto body) {
    printf("%s %.2f\n", name, best([&] { return nanos(count, [&] { for (size_t i = 0; i < count; ++i) body(i); }); }));
  };
  timed("from_parts", 50000, [&](size_t) {
    auto limits = ResourceLimitsAttr::get(&f.context, 65536, 1024, Builder(&f.context).getI32ArrayAttr({1024, 1024, 1024}),
                                          64, 32, 64, nullptr, nullptr);
    keep(TargetEnvAttr::get(VerCapExtAttr::get(Version::V_1_6, caps, exts, &f.context), limits, ClientAPI::Vulkan,
                            Vendor::AMD, DeviceType::DiscreteGPU, 29772));
  });
  TargetEnv env(f.sample);
  timed("allows", ops, [&](size_t i) { keep(env.allows(caps[i & 15])); });
  timed("parse", 5000, [&](size_t) { keep(parseAttribute(kText, &f.context)); });
  timed("new_context", 20, [&](size_t) { MLIRContext fresh; fresh.loadDialect<SPIRVDialect>(); keep(fresh); });
  std::string out;
  timed("print", 5000, [&](size_t) { out.clear(); llvm::raw_string_ostream os(out); f.sample.print(os); keep(out); });
}
