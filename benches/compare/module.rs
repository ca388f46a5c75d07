//! A large, valid compute module.

use std::path::Path;
use std::process::Command;

use spirv_target_tests::stdout_of;

const TILES: usize = 32;

/// What one function, its name and its call assemble to.
const BYTES_PER_FUNCTION: usize = 304;

/// Writes a module of about this many bytes, whose entry point calls every function.
pub(crate) fn write(path: &Path, bytes: usize) {
    let count = bytes / BYTES_PER_FUNCTION;
    let each = |count, text: &dyn Fn(usize) -> String| String::from_iter((0..count).map(text));
    let names = each(count, &|n| format!("OpName %f{n} \"step_{n:06}\"\n"));
    let tiles = each(TILES, &|n| format!("%tile{n} = OpVariable %tile_pointer Workgroup\n"));
    let constants = each(count, &|n| format!("%k{n} = OpConstant %uint {}\n", n + 100));
    let calls = each(count, &|n| format!("%call{n} = OpFunctionCall %void %f{n}\n"));
    let functions = each(count, &function);
    let text = format!(
        "OpCapability Shader
         OpMemoryModel Logical GLSL450
         OpEntryPoint GLCompute %main \"main\" %index
         OpExecutionMode %main LocalSize 64 1 1
         {names}
         OpDecorate %index BuiltIn LocalInvocationIndex
         %void = OpTypeVoid
         %signature = OpTypeFunction %void
         %bool = OpTypeBool
         %uint = OpTypeInt 32 0
         %length = OpConstant %uint 64
         %tile = OpTypeArray %uint %length
         %tile_pointer = OpTypePointer Workgroup %tile
         %element_pointer = OpTypePointer Workgroup %uint
         %input_pointer = OpTypePointer Input %uint
         %index = OpVariable %input_pointer Input
         {tiles}{constants}
         %main = OpFunction %void None %signature
         %start = OpLabel
         {calls}
         OpReturn
         OpFunctionEnd
         {functions}"
    );
    assemble(path, &text);
}

/// Writes the module that this text stands for.
pub(crate) fn assemble(path: &Path, text: &str) {
    let mut assembler = Command::new("spirv-as");
    stdout_of(assembler.args(["--target-env", "vulkan1.1", "-o"]).arg(path).arg("-"), text);
}

fn function(n: usize) -> String {
    format!(
        "%f{n} = OpFunction %void None %signature
         %entry{n} = OpLabel
         %i{n} = OpLoad %uint %index
         %p{n} = OpAccessChain %element_pointer %tile{} %i{n}
         %a{n} = OpLoad %uint %p{n}
         %b{n} = OpIMul %uint %a{n} %k{n}
         %c{n} = OpIAdd %uint %b{n} %i{n}
         %less{n} = OpULessThan %bool %c{n} %k{n}
         OpSelectionMerge %end{n} None
         OpBranchConditional %less{n} %then{n} %end{n}
         %then{n} = OpLabel
         %d{n} = OpBitwiseXor %uint %c{n} %a{n}
         %e{n} = OpISub %uint %d{n} %b{n}
         OpStore %p{n} %e{n}
         OpBranch %end{n}
         %end{n} = OpLabel
         OpReturn
         OpFunctionEnd\n",
        n % TILES
    )
}
