//! The limits that stop a runaway run.

crate::params! {
    /// Passing a limit ends the run with an error that names it and who passed it.
    #[derive(Clone, Copy, Debug)]
    #[non_exhaustive]
    pub struct Limits {
        /// The most agents that may be alive, and likewise the most items that there may have been.
        #[schemars(range(max = 1_000_000_000))]
        pub agents: usize = 20_000_000,
        /// The most deliveries that may be queued, and likewise the most timers, and the most kills,
        /// writes to fields or requests about items that may wait for one Apply.
        #[schemars(range(max = 2_000_000_000))]
        pub messages: usize = 50_000_000,
        /// The most rounds of handlers in one instant.
        pub rounds: usize = 100_000,
    }
}

impl Limits {
    /// Within what 32-bit seats and spans can count.
    pub(crate) fn capped(self) -> Self {
        Self { agents: self.agents.min(1_000_000_000), messages: self.messages.min(2_000_000_000), ..self }
    }
}
