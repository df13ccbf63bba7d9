//! How a journey stands.

/// What [`Context::navigate`](crate::Context::navigate) has found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(u32)]
#[non_exhaustive]
pub enum Progress {
    /// No way leads there, and the agent stays where it is.
    #[default]
    NoWay,
    /// It is on its way, though other bodies may hold it up.
    Underway,
    /// It is at the end of its path.
    Arrived,
}
