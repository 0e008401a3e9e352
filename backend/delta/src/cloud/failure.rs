//! A store's failure as one sentence.
//!
//! The library's messages quote whole requests and answers, in which a SAS token or a session token
//! can stand. So nothing of them is kept but the status and the store's code for the failure.

use std::error::Error as StdError;

use object_store::{
    Error,
    client::{HttpError, HttpErrorKind},
};

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Failure(String);

/// What to tell a person of `error`, from whichever store it comes.
pub fn sentence(error: &Error) -> String {
    let failure = error.source().and_then(|source| source.downcast_ref::<Failure>());
    failure.map_or_else(|| error.to_string(), Failure::to_string)
}

/// The same kind of error, since callers tell "not found" and "taken" from the rest.
pub(super) fn reworded(error: Error, store: &str) -> Error {
    let text = error.to_string();
    let status = between(&text, "status code: ", ':').filter(|it| it.len() < 40);
    let code = between(&text, "<Code>", '<').filter(|it| it.chars().all(char::is_alphanumeric));
    let is_store_missing = matches!(code, Some("NoSuchBucket" | "ContainerNotFound"));
    let is_denied = status.is_some_and(|it| it.starts_with("403") || it.starts_with("401"));
    let answer = code.or(status).unwrap_or("no reason given");
    let words = match (&error, unreachable(&error)) {
        (Error::InvalidPath { .. } | Error::NotImplemented { .. }, _) => return error,
        (_, Some(cause)) => format!("{store} cannot be reached: {cause}"),
        _ if is_store_missing => format!("{store} does not exist"),
        _ if is_denied => format!("{store} refused the credential ({answer})"),
        (Error::NotFound { path, .. }, _) => format!("{store}/{path} does not exist"),
        (Error::AlreadyExists { path, .. }, _) => format!("{store}/{path} exists already"),
        _ if text.contains("redirect without LOCATION") => format!("{store} is in another region"),
        _ if status.is_none() && code.is_none() => {
            format!("{store} gave no answer that can be read")
        }
        _ => format!("{store} refused a request ({answer})"),
    };
    let source = Box::new(Failure(words));
    match error {
        // The library reports a refused listing as a failure like any other.
        _ if is_denied => Error::PermissionDenied { path: store.to_owned(), source },
        Error::NotFound { path, .. } if !is_store_missing => Error::NotFound { path, source },
        Error::AlreadyExists { path, .. } => Error::AlreadyExists { path, source },
        Error::Precondition { path, .. } => Error::Precondition { path, source },
        Error::NotModified { path, .. } => Error::NotModified { path, source },
        _ => Error::Generic { store: "storage", source },
    }
}

/// Why no answer came, if none did.
fn unreachable(error: &Error) -> Option<String> {
    let causes = || std::iter::successors(Some(error as &dyn StdError), |&it| it.source());
    let http = causes().find_map(|cause| cause.downcast_ref::<HttpError>())?;
    // The innermost cause is the system's or that of TLS, and knows no URL.
    Some(match http.kind() {
        HttpErrorKind::Timeout => "it did not answer in time".to_owned(),
        _ => causes().last()?.to_string(),
    })
}

fn between<'t>(text: &'t str, start: &str, end: char) -> Option<&'t str> {
    Some(text.split_once(start)?.1.split_once(end)?.0)
}
