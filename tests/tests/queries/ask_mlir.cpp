// Reads one #spirv.target_env a line, and prints MLIR's answers to the queries on it.
#include "mlir/AsmParser/AsmParser.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVDialect.h"
#include "mlir/Dialect/SPIRV/IR/TargetAndABI.h"
#include <iostream>

using namespace mlir::spirv;

template <class Model> static long numberOf(llvm::FailureOr<Model> model) {
  return llvm::succeeded(model) ? static_cast<long>(*model) : -1;
}

int main() {
  mlir::MLIRContext context;
  context.loadDialect<SPIRVDialect>();
  for (std::string line; std::getline(std::cin, line);) {
    auto attr = llvm::cast<TargetEnvAttr>(mlir::parseAttribute(line, &context));
    TargetEnv env(attr);
    for (unsigned n = 0; n <= getMaxEnumValForCapability(); ++n)
      if (auto capability = symbolizeCapability(n); capability && env.allows(*capability))
        std::cout << stringifyCapability(*capability).str() << ' ';
    for (unsigned n = 0; n <= getMaxEnumValForExtension(); ++n)
      if (auto extension = symbolizeExtension(n); extension && env.allows(*extension))
        std::cout << stringifyExtension(*extension).str() << ' ';
    std::cout << "a32=" << static_cast<long>(getAddressingModel(attr, false))
              << " a64=" << static_cast<long>(getAddressingModel(attr, true))
              << " execution=" << numberOf(getExecutionModel(attr))
              << " memory=" << numberOf(getMemoryModel(attr))
              << " abi=" << needsInterfaceVarABIAttrs(attr) << '\n';
  }
}
