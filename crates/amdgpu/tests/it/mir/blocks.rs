//! One block at a time. Each verdict here is llc 22's.

use spirv_target_amdgpu::mir::{
    ErrorKind, FunctionInfo, Register, Sgpr, SgprPair, SgprQuad, Style, Vgpr,
};

use super::{file_with, infos};

/// What the simplified block says besides the key that it always has, on one line.
#[track_caller]
fn said(block: &str) -> String {
    let printed = infos(&file_with(block)).unwrap()[0].to_yaml(Style::Simplified);
    let words = Vec::from_iter(printed.split_whitespace().skip(1)).join(" ");
    words.replace("maxKernArgAlign: 1", "").trim().to_owned()
}

#[test]
fn scalars_follow_llvms_rules() {
    for (block, expected) in [
        ("", ""),
        ("{ ldsSize: 0X1f }", "ldsSize: 31"),
        ("{ ldsSize: 010 }", "ldsSize: 8"),
        ("{ ldsSize: 0o17, gdsSize: 0B11 }", "ldsSize: 15 gdsSize: 3"),
        (r#"{ "ldsSize": "\x31" }"#, "ldsSize: 1"),
        ("\n  ldsSize: |-\n    12", "ldsSize: 12"),
        ("\n  ? ldsSize\n  : !!str 3", "ldsSize: 3"),
        ("{ dynLDSAlign: 016 }", "dynLDSAlign: 16"),
        ("{ dynLDSAlign: 4294967296 }", "dynLDSAlign: 4294967296"),
        ("{ memoryBound: On, returnsVoid: N }", "memoryBound: true returnsVoid: false"),
        ("{ frameOffsetReg: ' $sgpr3 ' }", "frameOffsetReg: '$sgpr3'"),
        ("{ stackPtrOffsetReg: $sp_reg, vgprForAGPRCopy: '' }", ""),
        ("\n  mode:\n  argumentInfo:\n  wwmReservedRegs:\n  spillPhysVGPRs: 'NULL'", ""),
        ("{ scavengeFI: <none>, argumentInfo: { queuePtr: <none> } }", ""),
        (
            "{ argumentInfo: { queuePtr: { mask: <none>, reg: $exec } } }",
            "argumentInfo: queuePtr: { reg: '$exec' }",
        ),
    ] {
        assert_eq!(said(block), expected, "{block}");
    }
}

#[test]
fn what_llc_loses_is_kept() {
    for entry in [
        "isChainFunction: true",
        "dynamicVGPRBlockSize: 16",
        "scratchReservedForDynamicVGPRs: 448",
        "vgprForAGPRCopy: '$noreg'",
    ] {
        assert_eq!(said(&format!("{{ {entry} }}")), entry);
    }
    for entry in [
        "workItemIDX: { reg: '$vgpr0', mask: 4294967295 }",
        "firstKernArgPreloadReg: { reg: '$sgpr4', mask: 3 }",
    ] {
        assert_eq!(
            said(&format!("\n  argumentInfo:\n    {entry}")),
            format!("argumentInfo: {entry}")
        );
    }
    assert_eq!(said("{ wwmReservedRegs: [$vgpr1, $vgpr1] }").matches("$vgpr1").count(), 2);
}

#[test]
fn each_fault_has_its_kind_and_its_bytes() {
    use ErrorKind::*;
    for (block, kind, marked) in [
        ("{ bogus: 1 }", UnknownKey, "bogus"),
        ("{ ldsSize: 1, 'ldsSize': 2 }", DuplicateKey, "'ldsSize'"),
        ("{}\nmachineFunctionInfo: {}", DuplicateKey, "machineFunctionInfo"),
        ("\n  # déjà vu 🙂\n  ldsSize: '-1' # why", InvalidValue, "'-1'"),
        ("{ ldsSize: +1 }", InvalidValue, "+1"),
        ("{ ldsSize: 08 }", InvalidValue, "08"),
        ("{ ldsSize: 0O7 }", InvalidValue, "0O7"),
        ("{ ldsSize: <none> }", InvalidValue, "<none>"),
        ("{ numWaveDispatchSGPRs: 65536 }", OutOfRange, "65536"),
        ("{ explicitKernArgSize: 18446744073709551616 }", OutOfRange, "18446744073709551616"),
        ("{ maxKernArgAlign: 0 }", InvalidValue, "0"),
        ("{ maxKernArgAlign: 0x10 }", InvalidValue, "0x10"),
        ("{ waveLimiter: tRue }", InvalidValue, "tRue"),
        ("\n  ldsSize:", Shape, "ldsSize"),
        ("null", Shape, "null"),
        ("{ mode: <none> }", Shape, "<none>"),
        ("{ argumentInfo: '<none>' }", Shape, "'<none>'"),
        ("{ wwmReservedRegs: $vgpr1 }", Shape, "$vgpr1"),
        ("{ wwmReservedRegs: [$vgpr1, $noreg] }", RegisterClass, "$noreg"),
        ("{ frameOffsetReg: sgpr3 }", InvalidValue, "sgpr3"),
        ("{ frameOffsetReg: $sgpr3.sub0 }", InvalidValue, "$sgpr3.sub0"),
        ("{ frameOffsetReg: $sgpr03 }", UnknownRegister, "$sgpr03"),
        ("{ frameOffsetReg: $sp_reg }", RegisterClass, "$sp_reg"),
        (
            "{ scratchRSrcReg: $sgpr2_sgpr3_sgpr4_sgpr5 }",
            UnknownRegister,
            "$sgpr2_sgpr3_sgpr4_sgpr5",
        ),
        ("{ argumentInfo: { workItemIDX: { reg: $sgpr0 } } }", RegisterClass, "$sgpr0"),
        ("{ argumentInfo: { queuePtr: { reg: $vcc, offset: 4 } } }", InvalidValue, "4"),
        ("\n  argumentInfo:\n    queuePtr:", InvalidValue, "queuePtr"),
        ("{ scavengeFI: '%stack.x' }", InvalidValue, "'%stack.x'"),
        ("{ scavengeFI: '%stack.0' }", FrameIndex, "'%stack.0'"),
        ("{ ldsSize: &a 1, gdsSize: *a }", Yaml, "*a"),
    ] {
        let text = file_with(block);
        let error = infos(&text).expect_err(block);
        assert_eq!((error.kind(), &text[error.span()]), (kind, marked), "{block}: {error}");
    }
}

#[test]
fn errors_say_what_to_write() {
    let help = |block: &str| block.parse::<FunctionInfo>().unwrap_err().help().map(str::to_owned);
    assert_eq!(help("LDSSize: 1").unwrap(), "did you mean `ldsSize`?");
    assert_eq!(help("ocupancy: 1").unwrap(), "did you mean `occupancy`?");
    assert_eq!(help("frameOffsetReg: $SGPR3").unwrap(), "did you mean `$sgpr3`?");
    assert!(help("mode: { fp32-denormals: n }").unwrap().contains("`fp32-input-denormals`"));
    assert_eq!(help("bogus: 1"), None);
}

/// https://github.com/llvm/llvm-project/issues/162202
#[test]
fn the_least_agpr_count_is_not_a_key_of_llvm_22() {
    let error = infos(&file_with("{ minNumAGPRs: 0 }")).unwrap_err();
    assert_eq!(error.message(), "unknown key `minNumAGPRs`");
    assert_eq!(error.help(), Some("it was added after LLVM 22"));
}

#[test]
fn there_are_37_keys() {
    assert_eq!(FunctionInfo::default().entries(Style::Full).len(), 37);
    assert_eq!(FunctionInfo::default().entries(Style::Simplified).len(), 1);
}

#[test]
fn classes_hold_only_their_own_registers() {
    assert_eq!(SgprQuad::new(100).unwrap().to_string(), "$sgpr100_sgpr101_sgpr102_sgpr103");
    assert_eq!((SgprQuad::new(104), SgprQuad::new(2)), (None, None));
    assert_eq!((Sgpr::new(106), Vgpr::new(1024), Vgpr::new(u16::MAX)), (None, None, None));
    assert_eq!("$sgpr4_sgpr5".parse::<SgprPair>().unwrap().index(), Some(4));
    assert_eq!("$vcc".parse::<SgprPair>().unwrap().index(), None);
    assert_eq!(Vgpr::from_register("$vgpr1_lo16".parse::<Register>().unwrap()), None);
}
