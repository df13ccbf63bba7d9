//! What became of one frame, for each station in its range.

use crate::values::AgentId;

/// The power in dBm with which a frame has arrived, or why it has not.
pub(super) type Verdict<'f> = Result<f64, &'f str>;

pub(super) struct Verdicts<'f> {
    /// Each with its power.
    pub whole: Vec<(AgentId, f64)>,
    /// By reason.
    pub lost: Vec<(&'f str, Vec<AgentId>)>,
}

impl<'f> Verdicts<'f> {
    pub fn with_capacity(stations: usize) -> Self {
        Self { whole: Vec::with_capacity(stations), lost: Vec::new() }
    }

    #[inline(always)]
    pub fn lose(&mut self, receiver: AgentId, reason: &'f str) {
        match self.lost.iter_mut().find(|(known, _)| std::ptr::eq(*known, reason) || *known == reason) {
            Some((_, receivers)) => receivers.push(receiver),
            None => self.add_reason(receiver, reason),
        }
    }

    fn add_reason(&mut self, receiver: AgentId, reason: &'f str) {
        let mut receivers = Vec::with_capacity(self.whole.capacity());
        receivers.push(receiver);
        self.lost.push((reason, receivers));
    }

    /// `None` if the station is out of range.
    pub fn on(&self, station: AgentId) -> Option<Verdict<'f>> {
        let whole = self.whole.iter().find(|&&(id, _)| id == station).map(|&(_, power_dbm)| Ok(power_dbm));
        whole.or_else(|| {
            self.lost.iter().find(|(_, ids)| ids.contains(&station)).map(|&(reason, _)| Err(reason))
        })
    }

    /// Leaves one verdict for each of the audience, which is sorted, and no other.
    pub fn narrow_to(&mut self, audience: &[AgentId], why_missing: impl Fn(AgentId) -> &'f str) {
        let mut is_missing = vec![true; audience.len()];
        let mut note =
            |id: &AgentId| audience.binary_search(id).map(|place| is_missing[place] = false).is_ok();
        self.whole.retain(|(id, _)| note(id));
        self.lost.iter_mut().for_each(|(_, ids)| ids.retain(&mut note));
        for (&receiver, _) in audience.iter().zip(is_missing).filter(|&(_, is_missing)| is_missing) {
            self.lose(receiver, why_missing(receiver));
        }
    }
}
