//! The table of the JDK's nullable methods.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::facts::Facts;
use super::member::CalleeId;
use super::sign::{Chance, Sign};
use super::summary::{NullCase, Subject};

/// It holds names and conditions, and no code.
#[derive(Serialize, Deserialize)]
pub struct JdkNulls {
    pub(super) classes: FxHashMap<String, JdkClass>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct JdkClass {
    pub(super) supertypes: Vec<String>,
    /// By name and descriptor. None for one that is never null, although it overrides one that may be.
    pub(super) methods: FxHashMap<String, Option<JdkMethod>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct JdkMethod {
    pub(super) cases: Vec<JdkCase>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct JdkCase {
    pub(super) needs: Facts,
    pub(super) needs_one_of: Facts,
    /// None where it hands an argument back.
    pub(super) chance: Option<Chance>,
}

impl JdkMethod {
    pub fn cases(&self, id: CalleeId) -> impl Iterator<Item = NullCase> {
        self.cases.iter().map(move |case| NullCase {
            needs: case.needs,
            needs_one_of: case.needs_one_of,
            is_argument: case.chance.is_none(),
            ..NullCase::always(
                Subject::Api(id),
                None,
                case.chance.map_or(Sign::Written, Sign::Jdk),
            )
        })
    }
}

impl JdkNulls {
    pub(super) fn with_supertypes<'a>(
        &'a self,
        classes: impl Iterator<Item = &'a str>,
    ) -> Vec<&'a str> {
        let line = |class: &'a str| {
            let supertypes = self
                .classes
                .get(class)
                .into_iter()
                .flat_map(|it| &it.supertypes);
            [class].into_iter().chain(supertypes.map(String::as_str))
        };
        classes.flat_map(line).collect()
    }

    /// As the first of `classes` that declares it has it.
    pub(super) fn method(
        &self,
        classes: &[&str],
        name: &str,
        descriptor: &str,
    ) -> Option<&JdkMethod> {
        let key = format!("{name}{descriptor}");
        let mut known = classes.iter().filter_map(|&class| self.classes.get(class));
        known.find_map(|class| class.methods.get(&key))?.as_ref()
    }
}
