//! The yes-or-no properties of a subtarget.

use crate::generated::Feature as F;
use crate::{Generation, Subtarget};

/// A property to ask [`Subtarget::has`] about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Flag {
    /// Instructions use the encoding that gfx8 introduced.
    Gcn3Encoding,
    /// 16-bit integer and floating-point instructions.
    Insts16Bit,
    /// Instructions that address half a register.
    True16,
    /// Scaled conversions of fp8.
    Fp8CvtScale,
    /// Scaled conversions of bf8.
    Bf8CvtScale,
    /// Scaled conversions of fp4.
    Fp4CvtScale,
    /// Scaled conversions of fp6 and bf6.
    Fp6Bf6CvtScale,
    /// Scaled conversions from f16 and bf16 to fp6 and bf6.
    F16Bf16ToFp6Bf6CvtScale,
    /// `v_cvt_pk_f16_f32`.
    CvtPkF16F32,
    /// Conversions from f32 to f16 and bf16 with stochastic rounding.
    F32ToF16Bf16CvtSr,
    /// The compiler allocates half registers for 16-bit values.
    RealTrue16,
    /// A 16-bit load counts as a write of the whole VGPR.
    D16Writes32BitVgpr,
    /// Transcendental instructions on bf16.
    Bf16Trans,
    /// Conversions of bf16.
    Bf16Cvt,
    /// Arithmetic on pairs of bf16.
    Bf16Packed,
    /// Multiply-add of mixed f16 and f32 operands.
    MadMix,
    /// Unfused f32 multiply-add.
    MadMacF32,
    /// LDS instructions with both operands in memory.
    DsSrc2,
    /// Sub-dword addressing of operands.
    Sdwa,
    /// Packed 16-bit arithmetic.
    Vop3p,
    /// Signed 24-bit multiplication.
    MulI24,
    /// Unsigned 24-bit multiplication.
    MulU24,
    /// The high half of a scalar multiplication.
    SMulHi,
    /// 1/(2π) as an inline constant.
    Inv2PiInlineImm,
    /// Minimum and maximum with Direct3D 9's treatment of NaN.
    FminFmaxLegacy,
    /// The compiler moves private arrays to registers or LDS.
    PromoteAlloca,
    /// Sine and cosine need their argument reduced first.
    TrigReducedRange,
    /// Fused f32 multiply-add is as fast as a multiplication and an addition.
    FastFmaF32,
}

impl Flag {
    /// Every flag, in the order of LLVM's fields.
    pub const ALL: &[Self] = &[
        Self::Gcn3Encoding,
        Self::Insts16Bit,
        Self::True16,
        Self::Fp8CvtScale,
        Self::Bf8CvtScale,
        Self::Fp4CvtScale,
        Self::Fp6Bf6CvtScale,
        Self::F16Bf16ToFp6Bf6CvtScale,
        Self::CvtPkF16F32,
        Self::F32ToF16Bf16CvtSr,
        Self::RealTrue16,
        Self::D16Writes32BitVgpr,
        Self::Bf16Trans,
        Self::Bf16Cvt,
        Self::Bf16Packed,
        Self::MadMix,
        Self::MadMacF32,
        Self::DsSrc2,
        Self::Sdwa,
        Self::Vop3p,
        Self::MulI24,
        Self::MulU24,
        Self::SMulHi,
        Self::Inv2PiInlineImm,
        Self::FminFmaxLegacy,
        Self::PromoteAlloca,
        Self::TrigReducedRange,
        Self::FastFmaF32,
    ];

    /// A name in snake case, such as `mad_mix`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Gcn3Encoding => "gcn3_encoding",
            Self::Insts16Bit => "16bit_insts",
            Self::True16 => "true16",
            Self::Fp8CvtScale => "fp8_cvt_scale",
            Self::Bf8CvtScale => "bf8_cvt_scale",
            Self::Fp4CvtScale => "fp4_cvt_scale",
            Self::Fp6Bf6CvtScale => "fp6bf6_cvt_scale",
            Self::F16Bf16ToFp6Bf6CvtScale => "f16bf16_to_fp6bf6_cvt_scale",
            Self::CvtPkF16F32 => "cvt_pk_f16_f32",
            Self::F32ToF16Bf16CvtSr => "f32_to_f16bf16_cvt_sr",
            Self::RealTrue16 => "real_true16",
            Self::D16Writes32BitVgpr => "d16_writes_32bit_vgpr",
            Self::Bf16Trans => "bf16_trans",
            Self::Bf16Cvt => "bf16_cvt",
            Self::Bf16Packed => "bf16_packed",
            Self::MadMix => "mad_mix",
            Self::MadMacF32 => "mad_mac_f32",
            Self::DsSrc2 => "ds_src2",
            Self::Sdwa => "sdwa",
            Self::Vop3p => "vop3p",
            Self::MulI24 => "mul_i24",
            Self::MulU24 => "mul_u24",
            Self::SMulHi => "s_mul_hi",
            Self::Inv2PiInlineImm => "inv_2pi_inline_imm",
            Self::FminFmaxLegacy => "fmin_fmax_legacy",
            Self::PromoteAlloca => "promote_alloca",
            Self::TrigReducedRange => "trig_reduced_range",
            Self::FastFmaF32 => "fast_fma_f32",
        }
    }
}

impl Subtarget {
    /// Whether the subtarget has this property.
    pub fn has(&self, flag: Flag) -> bool {
        let has = |feature| self.features.has(feature);
        match flag {
            Flag::Gcn3Encoding => has(F::gcn3_encoding),
            Flag::Insts16Bit => has(F::_16_bit_insts),
            Flag::True16 => has(F::true16),
            Flag::Fp8CvtScale => has(F::fp8_cvt_scale_insts),
            Flag::Bf8CvtScale => has(F::bf8_cvt_scale_insts),
            Flag::Fp4CvtScale => has(F::fp4_cvt_scale_insts),
            Flag::Fp6Bf6CvtScale => has(F::fp6bf6_cvt_scale_insts),
            Flag::F16Bf16ToFp6Bf6CvtScale => has(F::f16bf16_to_fp6bf6_cvt_scale_insts),
            Flag::CvtPkF16F32 => has(F::cvt_pk_f16_f32_inst),
            Flag::F32ToF16Bf16CvtSr => has(F::f32_to_f16bf16_cvt_sr_insts),
            Flag::RealTrue16 => has(F::true16) && has(F::real_true16),
            Flag::D16Writes32BitVgpr => has(F::d16_write_vgpr32),
            Flag::Bf16Trans => has(F::bf16_trans_insts),
            Flag::Bf16Cvt => has(F::bf16_cvt_insts),
            Flag::Bf16Packed => has(F::bf16_pk_insts),
            Flag::MadMix => has(F::mad_mix_insts),
            Flag::MadMacF32 => has(F::mad_mac_f32_insts) || !self.is_gcn(),
            Flag::DsSrc2 => has(F::ds_src2_insts),
            Flag::Sdwa => has(F::sdwa),
            Flag::Vop3p => has(F::vop3p),
            Flag::MulI24 => self.is_gcn() || has(F::caymanISA),
            Flag::MulU24 => self.generation() >= Generation::Evergreen,
            Flag::SMulHi => self.generation() >= Generation::Gfx9,
            Flag::Inv2PiInlineImm => has(F::inv_2pi_inline_imm),
            Flag::FminFmaxLegacy => self.generation() < Generation::VolcanicIslands,
            Flag::PromoteAlloca => has(F::promote_alloca),
            Flag::TrigReducedRange => has(F::trig_reduced_range),
            Flag::FastFmaF32 => has(F::fast_fmaf),
        }
    }
}
