//! Finds the methods of a JDK that loop over a rewritten table, and that the catalogue has never heard of.
//!
//! Such a method would show the stock order beside the shuffled one, and correct code could be blamed for that.

use crate::Catalogue;
use crate::catalogue::Table;
use crate::catalogue::rule::{Action, Rule};
use crate::classes::{dotted, package};
use crate::rewrite::selects;
use jriffle_classlib::{ClassFile, Error, Library, Malformed, MemberRef, Pool, Release, opcode};
use memchr::memmem;
use std::collections::BTreeSet;

/// Each such method, as `package.Class#method`.
pub fn unknown(
    catalogue: &Catalogue,
    release: &Release,
    library: &Library,
) -> Result<BTreeSet<String>, Error> {
    let rules: Vec<_> = catalogue
        .rules(release.feature)
        .filter(|rule| rule.applies_to(release))
        .collect();
    let mut watched = Vec::new();
    for table in &catalogue.tables {
        if let Some(owner) = library.class(&table.class.replace('.', "/"))? {
            watched.push(
                Watched::new(table, &owner)
                    .map_err(|reason| library.damaged(owner.name(), reason))?,
            );
        }
    }
    if watched.is_empty() {
        return Ok(BTreeSet::new());
    }
    // No table is visible outside its package.
    let near = |name: &str| {
        let own = package(name);
        Vec::from_iter(watched.iter().filter(|table| table.package == own))
    };
    let found = library.search(
        |name| !near(name).is_empty(),
        |name, bytes| near(name).iter().any(|table| table.may_be_read_in(bytes)),
        |class| {
            let mut tables = near(class.name());
            tables.retain(|table| class.pool.members().any(|member| table.is_table(member)));
            unknown_in(class, &tables, &rules)
        },
    )?;
    Ok(found.into_iter().flatten().collect())
}

struct Watched<'a> {
    table: &'a Table,
    owner: String,
    package: String,
    descriptor: String,
    /// The owner's methods that return the table, such as javac's `access$000`.
    getters: Vec<String>,
}

impl<'a> Watched<'a> {
    fn new(table: &'a Table, owner: &ClassFile) -> Result<Self, Malformed> {
        let field = owner
            .fields
            .iter()
            .find(|field| owner.name_of(field) == table.field);
        let descriptor = field.map_or("", |field| owner.descriptor_of(field));
        let mut watched = Self {
            table,
            owner: owner.name().to_owned(),
            package: package(owner.name()).to_owned(),
            descriptor: descriptor.to_owned(),
            getters: Vec::new(),
        };
        for (index, method) in owner.methods.iter().enumerate() {
            if owner
                .descriptor_of(method)
                .ends_with(&format!("){descriptor}"))
                && watched.use_in(owner, index)? == Use::Read
            {
                watched.getters.push(owner.name_of(method).to_owned());
            }
        }
        Ok(watched)
    }

    /// Spares most classes the parsing.
    fn may_be_read_in(&self, class_file: &[u8]) -> bool {
        let holds = |bytes: &[u8]| memmem::find(class_file, bytes).is_some();
        let mut names = self.getters.iter().chain([&self.table.field]);
        holds(self.owner.as_bytes()) && names.any(|name| holds(&Pool::encoded(name)))
    }

    fn is_table(&self, member: MemberRef) -> bool {
        // javac names a field after the subclass through which it is read. A table of nodes is known by its type.
        let is_owners = || {
            member.owner == self.owner || member.descriptor.contains(&format!("L{}$", self.owner))
        };
        (member.name == self.table.field || self.getters.iter().any(|getter| getter == member.name))
            && member.descriptor.ends_with(&self.descriptor)
            && is_owners()
    }

    fn use_in(&self, class: &ClassFile, method: usize) -> Result<Use, Malformed> {
        let Some(code) = class.code(method)? else {
            return Ok(Use::None);
        };
        let (mut reads, mut loops) = (false, false);
        for instruction in code.instructions()? {
            let field = instruction
                .constant()
                .filter(|_| instruction.opcode() == opcode::GETFIELD);
            if let Some(index) = field.or(instruction.callee()) {
                reads |= self.is_table(class.pool.member(index)?);
            }
            loops |= instruction
                .targets()
                .iter()
                .any(|&target| target <= instruction.offset as i64);
        }
        Ok(match (reads, loops) {
            (false, _) => Use::None,
            (true, false) => Use::Read,
            (true, true) => Use::Walk,
        })
    }
}

#[derive(PartialEq)]
enum Use {
    None,
    Read,
    Walk,
}

fn unknown_in(
    class: &ClassFile,
    tables: &[&Watched],
    rules: &[&Rule],
) -> Result<Vec<String>, Malformed> {
    let simple_name = class.name().rsplit('/').next().unwrap_or_default();
    let mut found = Vec::new();
    for (index, method) in class.methods.iter().enumerate() {
        let name = class.name_of(method);
        let has_rule = |rule: &&Rule| {
            rule.classes.iter().any(|named| named == class.name())
                && matches!(&rule.action, Action::Hook(hooking) if hooking.chooses_order() && hooking.methods.iter().any(|selector| selects(selector, class, method)))
        };
        for watched in tables {
            if !watched
                .table
                .known
                .contains(&format!("{simple_name}#{name}"))
                && watched.use_in(class, index)? == Use::Walk
                && !rules.iter().any(has_rule)
            {
                found.push(format!("{}#{name}", dotted(class.name())));
            }
        }
    }
    Ok(found)
}
