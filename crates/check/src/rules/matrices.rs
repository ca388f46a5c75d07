//! The cooperative matrices of `SPV_KHR_cooperative_matrix`.

use hashbrown::HashSet;
use spirv::{CooperativeMatrixOperands, CooperativeMatrixUse};
use spirv_target_attr::verdict::{MatrixPattern, Need, Requirement};
use spirv_target_attr::{Scope, Signedness};
use spirv_target_resolve::vulkan::{Fact, Feature, Property};

use super::{Rules, runtime};
use crate::Error;
use crate::read::{Instruction, Kind, Site, TypeIndex, Use};

const WORKGROUP_SIZE: &str = "VUID-VkPipelineShaderStageCreateInfo-module-10169";

/// The flags that make A, B, C and the result signed.
const SIGNED: [CooperativeMatrixOperands; 4] = [
    CooperativeMatrixOperands::MATRIX_A_SIGNED_COMPONENTS_KHR,
    CooperativeMatrixOperands::MATRIX_B_SIGNED_COMPONENTS_KHR,
    CooperativeMatrixOperands::MATRIX_C_SIGNED_COMPONENTS_KHR,
    CooperativeMatrixOperands::MATRIX_RESULT_SIGNED_COMPONENTS_KHR,
];

/// A matrix type with its constants folded.
#[derive(Clone, Copy)]
struct Matrix {
    component: Kind,
    scope: Scope,
    rows: u32,
    columns: u32,
    role: CooperativeMatrixUse,
}

impl Rules<'_> {
    pub(super) fn matrices(&mut self, size: Option<[u32; 3]>, memory: u64) -> Result<(), Error> {
        // Types that differ only in their IDs or their integers' signs have the same needs.
        let mut seen = HashSet::new();
        let mut largest_of_workgroup: Option<(u32, Site)> = None;
        for &(used, site) in self.uses {
            let (patterns, what, rule) = match used {
                Use::Matrix(ty) => {
                    let Some(matrix) = self.matrix(ty, site)? else { continue };
                    if matrix.scope == Scope::Workgroup {
                        let largest = &mut largest_of_workgroup.get_or_insert((0, site)).0;
                        *largest = matrix.rows.max(matrix.columns).max(*largest);
                    }
                    let what = format!("the {}x{} matrix", matrix.rows, matrix.columns);
                    (matrix.patterns(), what, runtime!("OpTypeCooperativeMatrixKHR-10163"))
                }
                Use::MatrixProduct(types, flags) => {
                    let [a, b, c, result] = types.map(|ty| self.matrix(ty, site));
                    let (Some(a), Some(b), Some(c), Some(result)) = (a?, b?, c?, result?) else {
                        continue;
                    };
                    let what = format!("the {}x{}x{} product", a.rows, b.columns, a.columns);
                    let pattern = product([a, b, c, result], flags);
                    (vec![pattern], what, runtime!("OpCooperativeMatrixMulAddKHR-10060"))
                }
                _ => continue,
            };
            // Only the flexible shapes have workgroup scope, and they are judged below.
            if patterns[0].scope != Some(Scope::Workgroup) && seen.insert(patterns[0]) {
                let because = format!("{what} of {}", self.contents.describe_site(site));
                let any_of = patterns.into_iter().map(Requirement::MatrixShape);
                self.needs.push(Need::any_of(any_of, because).by_rule(rule));
            }
        }
        if let Some((dimension, site)) = largest_of_workgroup {
            self.workgroup_scope(dimension, site, size, memory);
        }
        Ok(())
    }

    fn workgroup_scope(&mut self, dimension: u32, site: Site, size: Option<[u32; 3]>, memory: u64) {
        let matrix = format!("the workgroup-scope matrix of {}", self.contents.describe_site(site));
        self.need_feature(
            Feature::cooperativeMatrixWorkgroupScope,
            matrix.clone(),
            runtime!("cooperativeMatrixWorkgroupScope-10164"),
        );
        self.need_fact(
            Fact::FlexibleMatrixShape,
            matrix,
            runtime!("cooperativeMatrixFlexibleDimensions-10165"),
        );
        self.need_fact(
            Fact::AtLeast(
                Property::CooperativeMatrixFlexibleDimensionsMaxDimension,
                dimension.into(),
            ),
            format!("a workgroup-scope matrix with {dimension} rows or columns"),
            runtime!("cooperativeMatrixFlexibleDimensionsMaxDimension-10167"),
        );
        if memory > 0 {
            self.need_fact(
                Fact::MemoryBesideMatrices(memory),
                format!("{memory} bytes of workgroup memory beside workgroup-scope matrices"),
                runtime!("maxComputeSharedMemorySize-10168"),
            );
        }
        if let Some(size) = size {
            let total = size.into_iter().map(u64::from).fold(1, u64::saturating_mul);
            self.need_fact(
                Fact::AtLeast(Property::CooperativeMatrixWorkgroupScopeMaxWorkgroupSize, total),
                format!("{total} invocations with workgroup-scope matrices"),
                WORKGROUP_SIZE,
            );
        }
    }

    /// `None` leaves the verdict open: a part of the type is beyond our tables or our folding.
    fn matrix(&mut self, ty: TypeIndex, site: Site) -> Result<Option<Matrix>, Error> {
        let contents = self.contents;
        let Kind::CooperativeMatrix { component, operands: [scope, rows, columns, role] } =
            contents.ty(ty).kind
        else {
            let instruction = Instruction::at(contents.words, site.at);
            return Err(instruction.malformed("has an operand that is not a cooperative matrix"));
        };
        let what = || format!("the matrix of {}", contents.describe_site(site));
        let folded = contents.integer(scope).and_then(|scope| {
            Ok([scope, contents.size(rows)?, contents.size(columns)?, contents.integer(role)?])
        });
        let Some(folded) = self.known(folded, site.at, what)? else { return Ok(None) };
        let [scope, rows, columns, role] = folded.map(|n| u32::try_from(n).unwrap_or(u32::MAX));
        let component = contents.ty(component).kind;
        let is_named = component.scalar(Signedness::Signless).is_some();
        let known = Scope::from_number(scope).zip(CooperativeMatrixUse::from_u32(role));
        let Some((scope, role)) = known.filter(|_| is_named) else {
            let because = format!("{} is of a kind that is newer than our tables", what());
            self.needs.push(Need::any_of([Requirement::Unrecognized], because));
            return Ok(None);
        };
        Ok(Some(Matrix { component, scope, rows, columns, role }))
    }
}

impl Matrix {
    /// The places that it could take in a shape. An accumulator may be C or the result.
    fn patterns(self) -> Vec<MatrixPattern> {
        let (rows, columns) = (Some(self.rows), Some(self.columns));
        let (sizes, places) = match self.role {
            CooperativeMatrixUse::MatrixAKHR => ([rows, None, columns], 0..1),
            CooperativeMatrixUse::MatrixBKHR => ([None, columns, rows], 1..2),
            _ => ([rows, columns, None], 2..4),
        };
        let pattern = |place: usize| {
            let mut pattern = MatrixPattern::default();
            (pattern.sizes, pattern.scope) = (sizes, Some(self.scope));
            pattern.types[place] = self.component.scalar(Signedness::Signless);
            pattern
        };
        places.map(pattern).collect()
    }
}

fn product(matrices: [Matrix; 4], flags: u32) -> MatrixPattern {
    let flags = CooperativeMatrixOperands::from_bits_retain(flags);
    let [a, b, _, result] = matrices;
    let mut pattern = MatrixPattern::default();
    pattern.sizes = [a.rows, b.columns, a.columns].map(Some);
    pattern.types = std::array::from_fn(|place| {
        let is_signed = flags.contains(SIGNED[place]);
        let signedness = if is_signed { Signedness::Signed } else { Signedness::Unsigned };
        matrices[place].component.scalar(signedness)
    });
    pattern.saturates =
        Some(flags.contains(CooperativeMatrixOperands::SATURATING_ACCUMULATION_KHR));
    pattern.scope = Some(result.scope);
    pattern
}
