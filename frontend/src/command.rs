//! Changing something on the server, from a button or a form.

use std::sync::Arc;

use futures::FutureExt;
use futures::future::LocalBoxFuture;
use leptos::prelude::*;
use leptos::task::spawn_local;
use leptos_router::hooks::use_navigate;

use crate::client::Failure;
use crate::components::Toast;
use crate::remote;

/// What the person sees once a command has succeeded.
pub enum Next {
    /// The page shows the result by itself.
    Stay,
    Say(String),
    Visit(String),
}

pub type Outcome = Result<Next, Failure>;

/// Runs one request at a time, so that a double click sends one.
#[derive(Clone)]
pub struct Command<Input> {
    send: Arc<dyn Fn(Input) -> LocalBoxFuture<'static, Outcome> + Send + Sync>,
    visit: Arc<dyn Fn(&str) + Send + Sync>,
    busy: RwSignal<bool>,
}

impl<Input: 'static> Command<Input> {
    pub fn new<F: Future<Output = Outcome> + 'static>(
        send: impl Fn(Input) -> F + Send + Sync + 'static,
    ) -> Self {
        let navigate = use_navigate();
        Self {
            send: Arc::new(move |input| send(input).boxed_local()),
            visit: Arc::new(move |path| navigate(path, Default::default())),
            busy: RwSignal::new(false),
        }
    }

    pub fn busy(&self) -> ReadSignal<bool> {
        self.busy.read_only()
    }

    pub fn run(&self, input: Input, on_failure: impl FnOnce(Failure) + 'static) {
        if self.busy.get_untracked() {
            return;
        }
        self.busy.set(true);
        Toast::clear();
        let (request, visit, busy) = ((self.send)(input), self.visit.clone(), self.busy);
        spawn_local(async move {
            match request.await {
                Ok(Next::Stay) => {}
                Ok(Next::Say(text)) => Toast::note(text),
                Ok(Next::Visit(path)) => visit(&path),
                Err(failure) => on_failure(failure),
            }
            // A refusal too: it usually means that the page was out of date.
            remote::refresh_all();
            busy.try_set(false);
        });
    }
}
