//! What a step found in the rows that it saw.

use polder_engine::Consequence;

use crate::error::{Result, refuse};

/// One count for each thing that was looked for, in the order of looking.
#[derive(Debug, Default)]
pub struct Tally(pub Vec<Count>);

#[derive(Debug)]
pub struct Count {
    pub consequence: Consequence,
    pub subject: String,
    pub found: u64,
}

impl Tally {
    pub fn faults(&mut self, subject: String, found: usize) {
        self.add(Consequence::StepFails, subject, found);
    }

    pub fn losses(&mut self, subject: String, found: usize) {
        self.add(Consequence::DataIsLost, subject, found);
    }

    /// Names no value: a table's contents do not belong in a log that more people can read.
    pub fn require_no_faults(&self) -> Result<()> {
        let is_fault = |it: &&Count| it.consequence == Consequence::StepFails && it.found > 0;
        match self.0.iter().find(is_fault) {
            Some(Count { subject, found, .. }) => {
                refuse!("there are {subject} (at least {found}), so the table was left as it is")
            }
            None => Ok(()),
        }
    }

    fn add(&mut self, consequence: Consequence, subject: String, found: usize) {
        match self.0.iter_mut().find(|count| count.subject == subject) {
            Some(count) => count.found += found as u64,
            None => self.0.push(Count { consequence, subject, found: found as u64 }),
        }
    }
}
