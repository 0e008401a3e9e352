//! What is refused for its size. The manual states the same numbers.

const MIB: usize = 1 << 20;

/// Of a spec, a project file, a contract or a file of a bundle.
pub const FILE_BYTES: usize = MIB;
pub const SEED_BYTES: usize = 16 * MIB;
pub const MANIFEST_BYTES: usize = 512 * MIB;
/// What aliases may add to a file when they are written out, and likewise what variables may.
pub const EXPANSION_BYTES: usize = 4 * MIB;
/// Of YAML collections, of types, and of brackets in SQL.
pub const NESTING: usize = 64;
/// Of the name of a column, a field, a parameter or a check.
pub const NAME_BYTES: usize = 1024;
pub const SPEC_FILES: usize = 50_000;
pub const SEED_ROWS: usize = 1000;
pub const SEED_CELLS: usize = 1_000_000;
/// Names, operators and brackets in one expression. A chain of operators makes a tree as deep as
/// it is long, and trees are freed by recursion.
pub const EXPRESSION_TERMS: usize = 2000;
/// Problems after these are counted, and not shown.
pub const PROBLEMS_PER_FILE: usize = 100;
