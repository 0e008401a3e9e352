//! How much is new in a read, and so must be stored. No I/O.

use polder_planner::{Live, LiveState};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Novelty {
    Nothing,
    /// Tables were written to, and kept their shapes.
    Versions,
    /// Of the objects, or of their specs.
    Shapes,
}

impl Novelty {
    pub fn since(mut earlier: LiveState, now: &LiveState) -> Self {
        if earlier == *now {
            return Self::Nothing;
        }
        for (name, then) in &mut earlier.objects {
            if let (Live::Read(then), Some(now)) = (then, now.get(name)) {
                (then.version, then.memo) = (now.version, now.memo.clone());
            }
        }
        if earlier == *now { Self::Versions } else { Self::Shapes }
    }
}
