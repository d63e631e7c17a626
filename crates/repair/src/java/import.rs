//! One import.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Import {
    pub is_static: bool,
    /// Qualified. It may end in `.*`.
    pub name: String,
}

impl Import {
    pub fn class(name: &str) -> Self {
        Self {
            is_static: false,
            name: name.to_owned(),
        }
    }

    pub fn member(name: &str) -> Self {
        Self {
            is_static: true,
            name: name.to_owned(),
        }
    }

    pub fn simple_name(&self) -> &str {
        self.name.rsplit('.').next().unwrap_or("")
    }

    /// The package or class from which it imports.
    pub fn owner(&self) -> &str {
        self.name.rsplit_once('.').map_or("", |(owner, _)| owner)
    }

    pub(super) fn statement(&self) -> String {
        let modifier = if self.is_static { "static " } else { "" };
        format!("import {modifier}{};", self.name)
    }
}
