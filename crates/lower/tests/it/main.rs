//! Tests of the lowering, through its public interface.
