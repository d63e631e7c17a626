use std::io;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read {file}: {source}")]
    Read { file: String, source: io::Error },
    #[error("{file} is not among the project's Java sources")]
    NotASource { file: String },
    #[error("{file} is larger than the limit of {limit} bytes")]
    TooLarge { file: String, limit: u64 },
    #[error("{file} is nested deeper than the limit of {limit} levels")]
    TooDeep { file: String, limit: usize },
    #[error("{file}:{line} cannot be parsed as Java")]
    Syntax { file: String, line: u32 },
    #[error("{file} has no line {line}")]
    NoSuchLine { file: String, line: u32 },
    #[error("the patch was made for another version of {file}")]
    Stale { file: String },
    #[error("the patch would leave a syntax error at {file}:{line}")]
    BrokenSyntax { file: String, line: u32 },
    #[error("the patch would remove an assertion from {file}")]
    LostAssertion { file: String },
}
