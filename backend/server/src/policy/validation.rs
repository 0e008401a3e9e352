//! What a person may set as a policy, and what to warn them of.

use chrono::Utc;
use polder_api::{Concern, Freeze, Policy, Quorum, Risk, UserId, Window};
use strum::IntoEnumIterator;

use super::{Panel, named_groups};
use crate::{
    environments,
    error::{Error, Result},
    input,
    wording::count,
};

const MAX_APPROVALS: u32 = 20;
const MAX_FREEZES: usize = 100;
const MAX_HOURS: u32 = 366 * 24;

impl Panel {
    /// The policy as it is to be stored in place of this panel's.
    pub(super) fn checked(&self, policy: Policy, changer: UserId) -> Result<Policy> {
        let quorums = Concern::iter().map(|it| Ok((it, checked_quorum(policy.quorum(it))?)));
        let quorums = quorums.collect::<Result<_>>()?;
        if policy.freezes.len() > MAX_FREEZES {
            let detail = format!("There may be at most {MAX_FREEZES} freezes.");
            return Err(Error::invalid("freezes", detail));
        }
        let freezes = policy.freezes.into_iter().map(checked_freeze).collect::<Result<_>>()?;
        let policy = Policy { quorums, freezes, ..policy };
        if let Some(hours) = policy.approval_hours {
            require_hours("approval_hours", "An approval", hours)?;
        }
        if let Some(group) = named_groups(&policy).iter().find(|it| !self.groups.contains_key(it)) {
            return Err(Error::invalid("groups", format!("There is no group {group}.")));
        }
        require_unreviewed(&policy)?;
        self.require_way_back(&policy, changer)?;
        Ok(policy)
    }

    /// The quorums for which the project has too few approvers.
    pub(super) fn warnings(&self) -> Vec<String> {
        let warning = |concern: Concern| {
            let quorum = self.policy.quorum(concern);
            let (needed, able) = (quorum.approvals as usize, self.approvers(&quorum).count());
            let (noun, needed_text) = (concern.noun(), count(needed, "approval"));
            (able < needed).then(|| {
                format!(
                    "Too few can approve {noun}: {able}, and the policy asks for {needed_text}."
                )
            })
        };
        Concern::iter().filter_map(warning).collect()
    }

    /// Keeps someone who works alone from locking themselves out.
    fn require_way_back(&self, policy: &Policy, changer: UserId) -> Result<()> {
        let quorum = policy.quorum(Concern::Loosening);
        let others = self.approvers(&quorum).filter(|person| person.id != changer).count();
        if quorum == self.policy.quorum(Concern::Loosening) || others >= quorum.approvals as usize {
            return Ok(());
        }
        let detail = format!(
            "Loosening would need {} besides you, and there are too few. Add them to the project \
             first, or you could not undo this.",
            count(quorum.approvals as usize, "approver")
        );
        Err(Error::invalid("loosening", detail))
    }
}

fn checked_quorum(quorum: Quorum) -> Result<Quorum> {
    match quorum.approvals {
        0 => Ok(Quorum::of(0)),
        1..=MAX_APPROVALS => Ok(quorum),
        _ => {
            Err(Error::invalid("approvals", format!("Ask for at most {MAX_APPROVALS} approvals.")))
        }
    }
}

fn checked_freeze(freeze: Freeze) -> Result<Freeze> {
    match &freeze.window {
        Window::Once { from, until } if until <= from => {
            return Err(Error::invalid("until", "A freeze must end after it begins."));
        }
        Window::Once { from, until } => {
            input::require_ordinary("from", *from)?;
            input::require_ordinary("until", *until)?;
        }
        Window::Recurring { starts, hours } => {
            environments::next_run(starts, Utc::now())?;
            require_hours("hours", "A recurring freeze", *hours)?;
        }
    }
    Ok(Freeze { reason: input::line("reason", &freeze.reason)?, ..freeze })
}

fn require_hours(field: &'static str, what: &str, hours: u32) -> Result<()> {
    match hours {
        1..=MAX_HOURS => Ok(()),
        _ => Err(Error::invalid(field, format!("{what} must last from 1 to {MAX_HOURS} hours."))),
    }
}

/// What needs approval never applies by itself, so a policy that asks for both is a mistake.
fn require_unreviewed(policy: &Policy) -> Result<()> {
    let by_itself = Risk::iter().filter(|&risk| Some(risk) <= policy.applies_by_itself);
    let reviewed = by_itself.map(Concern::from).find(|&it| policy.quorum(it).approvals > 0);
    let detail = match reviewed {
        _ if policy.applies_by_itself == Some(Risk::Destructive) => {
            "What destroys data never applies by itself.".to_owned()
        }
        Some(concern) => {
            format!("To let {} apply by themselves, set their approvals to 0.", concern.noun())
        }
        None => return Ok(()),
    };
    Err(Error::invalid("applies_by_itself", detail))
}
