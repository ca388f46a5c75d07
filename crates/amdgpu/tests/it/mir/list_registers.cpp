// Prints each AMDGPU register as MIR spells it, followed by the classes that hold it.

#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/raw_ostream.h"

extern "C" void LLVMInitializeAMDGPUTargetInfo();
extern "C" void LLVMInitializeAMDGPUTargetMC();

int main() {
  LLVMInitializeAMDGPUTargetInfo();
  LLVMInitializeAMDGPUTargetMC();
  llvm::Triple triple("amdgcn-amd-amdhsa");
  std::string error;
  auto *info = llvm::TargetRegistry::lookupTarget(triple, error)->createMCRegInfo(triple);
  for (unsigned number = 1; number < info->getNumRegs(); ++number) {
    llvm::outs() << '$' << llvm::StringRef(info->getName(number)).lower();
    for (const auto &registerClass : info->regclasses())
      if (registerClass.contains(llvm::MCRegister(number)))
        llvm::outs() << ' ' << info->getRegClassName(&registerClass);
    llvm::outs() << '\n';
  }
}
