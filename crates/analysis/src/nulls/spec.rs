//! What `specs/nulls` says of methods that are usually not in the input.

use std::sync::LazyLock;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::facts::Facts;
use super::sign::{Chance, Sign};
use super::summary::Contract;
use crate::pattern::selects;

pub const FILES: [&str; 5] = [
    include_str!("../../../../specs/nulls/corrections.toml"),
    include_str!("../../../../specs/nulls/lookups.toml"),
    include_str!("../../../../specs/nulls/returns-null.toml"),
    include_str!("../../../../specs/nulls/refuses-null.toml"),
    include_str!("../../../../specs/nulls/checks.toml"),
];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    api: Vec<Api>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Api {
    /// Binary names. A leading `*` stands for any start.
    classes: Vec<String>,
    methods: Vec<String>,
    /// The case in which it returns null.
    pub returns_null: Option<String>,
    /// Makes that a weak sign, or with 0 none at all.
    pub chance: Option<Chance>,
    /// Methods after which, on the same object, it does not.
    #[serde(default)]
    pub unless_after: Vec<String>,
    /// Constant first arguments for which it does not.
    #[serde(default)]
    pub except_for: Vec<String>,
    /// The rest are positions of arguments, from 0.
    #[serde(default)]
    refuses: Vec<usize>,
    #[serde(default)]
    checks: Vec<usize>,
    #[serde(default)]
    true_means_not_null: Vec<usize>,
    #[serde(default)]
    false_means_not_null: Vec<usize>,
    #[serde(default)]
    true_means_null: Vec<usize>,
    #[serde(default)]
    false_means_null: Vec<usize>,
    #[serde(default)]
    never_returns: bool,
}

#[derive(Debug, Default)]
pub struct Known {
    pub contract: Contract,
    pub returns_null: Option<&'static Api>,
}

/// By the first letter of a method's name.
static APIS: LazyLock<FxHashMap<u8, Vec<&Api>>> = LazyLock::new(|| {
    let mut index: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for text in FILES {
        let file: File = toml::from_str(text)
            .unwrap_or_else(|error| panic!("this build embeds a bad file in specs/nulls: {error}"));
        for api in file.api.leak() {
            api.classes
                .iter_mut()
                .for_each(|class| *class = class.replace('.', "/"));
            let letters = api.methods.iter().filter_map(|name| name.bytes().next());
            for letter in letters.unique() {
                index.entry(letter).or_default().push(&*api);
            }
        }
    }
    index
});

/// `classes` are the class that the call names, and its known ancestors.
pub fn about<'a>(
    classes: impl Iterator<Item = &'a str> + Clone,
    name: &str,
    descriptor: &str,
) -> Known {
    // A constructor is not inherited.
    let classes = classes.take(if name == "<init>" { 1 } else { usize::MAX });
    let names_class = |pattern: &String| {
        classes
            .clone()
            .any(|class| match pattern.strip_prefix('*') {
                Some(end) => class.ends_with(end),
                None => class == pattern,
            })
    };
    let candidates = name.bytes().next().and_then(|letter| APIS.get(&letter));
    let names_method = |method: &String| selects(method, name, descriptor);
    let mut known = Known::default();
    for api in candidates.into_iter().flatten() {
        if api.methods.iter().any(names_method) && api.classes.iter().any(names_class) {
            known.contract = known.contract | api.contract();
            known.returns_null = known
                .returns_null
                .or((api.returns_null.is_some() || api.chance.is_some()).then_some(*api));
        }
    }
    known
}

impl Api {
    pub fn weak_sign(&self) -> Option<Sign> {
        let chance = self.chance.filter(|&chance| chance > 0)?;
        Some(match self.unless_after.is_empty() {
            true => Sign::Jdk(chance),
            false => Sign::Lookup(chance),
        })
    }

    fn contract(&self) -> Contract {
        let each = |positions: &[usize], fact: fn(usize) -> Facts| {
            Facts::from_iter(positions.iter().copied().map(fact))
        };
        let returns = each(&self.refuses, Facts::dereferenced)
            | each(&self.refuses, Facts::is_set)
            | each(&self.checks, Facts::is_set);
        Contract {
            on_return: returns | Facts::IMPOSSIBLE.only_if(self.never_returns),
            if_true: each(&self.true_means_not_null, Facts::is_set)
                | each(&self.true_means_null, Facts::is_unset),
            if_false: each(&self.false_means_not_null, Facts::is_set)
                | each(&self.false_means_null, Facts::is_unset),
        }
    }
}
