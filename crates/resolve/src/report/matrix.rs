//! The enumerants of `VkCooperativeMatrixPropertiesKHR`.

use spirv_target_attr::{ScalarType, Scope};

/// The values of `VkComponentTypeKHR` that MLIR has a type for. It has none for packed integers.
pub(crate) const COMPONENT_TYPES: &[(i32, &str, ScalarType)] = &[
    (0, "FLOAT16", ScalarType::F16),
    (1, "FLOAT32", ScalarType::F32),
    (2, "FLOAT64", ScalarType::F64),
    (3, "SINT8", ScalarType::SI8),
    (4, "SINT16", ScalarType::SI16),
    (5, "SINT32", ScalarType::SI32),
    (6, "SINT64", ScalarType::SI64),
    (7, "UINT8", ScalarType::UI8),
    (8, "UINT16", ScalarType::UI16),
    (9, "UINT32", ScalarType::UI32),
    (10, "UINT64", ScalarType::UI64),
    (1_000_141_000, "BFLOAT16", ScalarType::BF16),
    (1_000_491_002, "FLOAT8_E4M3", ScalarType::F8E4M3FN),
    (1_000_491_002, "FLOAT_E4M3", ScalarType::F8E4M3FN),
    (1_000_491_003, "FLOAT8_E5M2", ScalarType::F8E5M2),
    (1_000_491_003, "FLOAT_E5M2", ScalarType::F8E5M2),
    (1_000_672_000, "FLOAT6_E2M3", ScalarType::F6E2M3FN),
    (1_000_672_001, "FLOAT6_E3M2", ScalarType::F6E3M2FN),
    (1_000_672_002, "FLOAT4_E2M1", ScalarType::F4E2M1FN),
    (1_000_672_003, "FLOAT8_UNSIGNED_E8M0", ScalarType::F8E8M0FNU),
];

/// `VkScopeKHR`
pub(crate) const SCOPES: &[(i32, &str, Scope)] = &[
    (1, "DEVICE", Scope::Device),
    (2, "WORKGROUP", Scope::Workgroup),
    (3, "SUBGROUP", Scope::Subgroup),
    (5, "QUEUE_FAMILY", Scope::QueueFamily),
];
