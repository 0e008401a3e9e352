//! Taking back a grant that no spec speaks of, and that planning therefore leaves alone.

use std::collections::BTreeSet;

use itertools::Itertools;
use polder_spec::{Grants, Privilege};

use crate::{
    Action, Difference, LiveObject, Plan, Platform, Subject,
    steps::{Context, Script},
};

impl Plan {
    /// Adds a step that revokes those of `privileges` that the principal still holds.
    pub fn revoke(
        &mut self,
        on: &LiveObject,
        principal: &str,
        privileges: &BTreeSet<Privilege>,
        platform: &dyn Platform,
    ) {
        let (object, kind) = (on.shape.name(), on.shape.kind());
        let Some((principal, held)) = on.shape.governance().grants.of(principal) else { return };
        let (revoked, kept) = (held & privileges, held - privileges);
        if revoked.is_empty() {
            return;
        }
        self.fingerprint.insert(object.clone(), Some(on));
        let after_own =
            self.differences.iter().rposition(|it| it.object == object).map(|at| at + 1);
        self.differences.insert(
            after_own.unwrap_or(self.differences.len()),
            Difference {
                object: object.clone(),
                kind,
                subject: Subject::Grant(Grants::principal_key(principal)),
                declared: (!kept.is_empty()).then(|| kept.iter().join(", ")),
                live: Some(held.iter().join(", ")),
            },
        );
        // First among the object's steps, since a change of owner may cost the right to revoke.
        let at = self.steps.iter().position(|it| it.object == object).unwrap_or(self.steps.len());
        let context = Context { platform, backup_tag: None };
        let mut script = Script::new(object, kind, Some(on), &context);
        script.push(Action::Revoke { principal: principal.clone(), privileges: revoked });
        self.steps.splice(at..at, script.take_steps());
    }
}
