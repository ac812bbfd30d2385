//! What the first release had, and has since been replaced.

/// The old name of [`Request`](crate::Request).
#[deprecated(note = "use `Request`")]
pub type Limits = crate::Request;

/// The old name of [`Analysis`](crate::Analysis).
#[deprecated(note = "use `Analysis`")]
pub type Report = crate::Analysis;
