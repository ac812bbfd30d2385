//! What the first release had, and has since been replaced.

/// The old name of [`Request`](crate::Request).
pub type Limits = crate::Request;

/// The old name of [`Analysis`](crate::Analysis).
pub type Report = crate::Analysis;
