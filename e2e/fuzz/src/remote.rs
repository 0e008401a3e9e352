//! What comes from a forge, or names one. Nothing here connects to anything.

use polder_forge::{Delivery, ForgeKind, Repository};

const FORGES: [ForgeKind; 4] =
    [ForgeKind::GitHub, ForgeKind::GitLab, ForgeKind::AzureDevOps, ForgeKind::Gitea];

/// A git URL, and on a second line perhaps the address of an API.
pub fn git_url(text: &str) {
    let (url, api) = text.split_once('\n').map_or((text, None), |(url, api)| (url, Some(api)));
    ForgeKind::of(url);
    for repository in FORGES.into_iter().flat_map(|forge| Repository::locate(forge, url, api)) {
        assert!(repository.path().len() >= 2, "{repository:?}");
        assert!(matches!(repository.api().scheme(), "http" | "https"), "{repository:?}");
        assert_eq!(repository.api().password(), None);
    }
}

/// The first line stands for every header, and the rest is the body.
pub fn webhook(text: &str) {
    let (header, body) = text.split_once('\n').unwrap_or((text, ""));
    for forge in FORGES {
        let forged = Delivery::verify(forge, &"".into(), |_| Some(header), body.as_bytes());
        assert!(forged.is_err(), "an empty secret proves nothing");
        // These two send the secret itself, so their deliveries get as far as being read.
        let genuine = |name: &str| match name {
            "X-Gitlab-Token" => Some("secret"),
            "Authorization" => Some("Basic OnNlY3JldA=="),
            _ => Some(header),
        };
        if let Ok(delivery) = Delivery::verify(forge, &"secret".into(), genuine, body.as_bytes()) {
            assert!(delivery.id.len() <= 200);
        }
    }
}
