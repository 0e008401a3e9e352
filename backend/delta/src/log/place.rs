//! Where the files are that a log names.

use object_store::path::Path;
use polder_spec::Location;
use url::{Position, Url};

use super::{FileAction, Log};
use crate::{
    error::{Error, Result},
    paths::file_name,
};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Place {
    /// The path from the table's folder, as a listing spells it.
    Inside(String),
    /// Such as the file that a shallow clone borrows. It may be in a store that Polder cannot name.
    Outside { name: String, location: Option<Location> },
}

impl Log {
    /// Decodes `path` exactly once, and resolves it against the table's folder.
    pub fn place(&self, path: &str) -> Result<Place> {
        let is_plain = |part: &str| {
            let is_plain = |it: u8| it.is_ascii_alphanumeric() || b"-_.=".contains(&it);
            !matches!(part, "" | "." | "..") && part.bytes().all(is_plain)
        };
        if path.split('/').all(is_plain) {
            return Ok(Place::Inside(path.to_owned()));
        }
        self.place_of(&self.url().join(path).map_err(|cause| invalid(path, &cause))?)
    }

    /// The place of the file, and then that of its deletion vector if that is a file.
    pub fn places(&self, file: &FileAction) -> Result<Vec<Place>> {
        let mut places = vec![self.place(&file.path)?];
        if let Some(vector) = &file.deletion_vector
            && let Some(url) = vector.descriptor()?.absolute_path(&self.url())?
        {
            places.push(self.place_of(&url)?);
        }
        Ok(places)
    }

    pub fn locate(&self, place: &Place) -> Result<Location> {
        match place {
            Place::Inside(path) => self.folder.location.join(path).map_err(|it| invalid(path, &it)),
            Place::Outside { name, location } => location.clone().ok_or_else(|| {
                Error::Refused(format!("its file {name} is in a store that Polder cannot reach"))
            }),
        }
    }

    fn place_of(&self, url: &Url) -> Result<Place> {
        let path = Path::from_url_path(url.path()).map_err(|it| invalid(url.as_str(), &it))?;
        let location: Option<Location> =
            format!("{}/{path}", &url[..Position::BeforePath]).parse().ok();
        let name = path.filename().unwrap_or_default().to_owned();
        let inside = location.as_ref().and_then(|it| self.folder.location.path_to(it));
        Ok(inside.map_or(Place::Outside { name, location }, Place::Inside))
    }
}

impl Place {
    pub fn name(&self) -> &str {
        match self {
            Self::Inside(path) => file_name(path),
            Self::Outside { name, .. } => name,
        }
    }
}

pub(super) fn invalid(path: &str, cause: &dyn std::error::Error) -> Error {
    Error::Refused(format!("the log names a file {path:?}: {cause}"))
}
