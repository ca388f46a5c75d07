//! Comparisons with the reference tools and their recorded answers. Each test is ignored unless
//! asked for, and then fails if what it needs is missing.

mod syntax;
