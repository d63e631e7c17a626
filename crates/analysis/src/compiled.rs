//! What a project's class files say about uses of a class that run none of its code.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;

use jriffle_classlib::opcode::{LDC, LDC_W};
use jriffle_classlib::{ClassFile, Malformed, access, visit_classes};

/// The names of classes have dots.
#[derive(Debug, Default)]
pub struct Compiled {
    pub name: String,
    /// The source file below its root, such as `a/b/C.java`.
    pub source: String,
    pub supertypes: Vec<String>,
    /// The fields whose values a compiler copies into other sources.
    pub constants: Vec<String>,
    /// Whether it starts a process, in which any code may run unseen.
    pub starts_process: bool,
    pub is_annotation_processor: bool,
    pub field_types: BTreeSet<String>,
    /// What reflection on it leads to: the types of its members, its supertypes and its annotations.
    pub declared: BTreeSet<String>,
    /// What it may hand to reflection: class literals, strings, and the types in its annotations.
    pub offered: BTreeSet<String>,
}

impl Compiled {
    /// The error says which file cannot be read.
    pub fn under(project: &Path) -> Result<Vec<Self>, String> {
        let entries = walkdir::WalkDir::new(project).into_iter();
        let entries = entries.filter_entry(|entry| entry.file_name() != ".git");
        let files = entries.flatten().map(walkdir::DirEntry::into_path);
        let files = files.filter(|path| path.extension().is_some_and(|end| end == "class"));
        let visited = visit_classes(&Vec::from_iter(files), &Self::of);
        let visited = visited.map_err(|error| error.to_string())?;
        visited.into_iter().map(|visit| visit.result).collect()
    }

    fn of(class: &ClassFile) -> Result<Self, Malformed> {
        let name = class.name();
        let (package, simple) = name.split_at(name.rfind('/').map_or(0, |slash| slash + 1));
        let outermost = simple.split('$').next().unwrap_or(simple);
        let supertypes = Vec::from_iter(class.supertypes().map(dotted));
        let annotations = class.types_in_annotations()?;
        let members = class.fields.iter().chain(&class.methods);
        let descriptors = members.filter(|it| !it.has(access::SYNTHETIC));
        let descriptors = descriptors.map(|member| class.descriptor_of(member));
        let declared = descriptors
            .chain(class.signatures())
            .chain(annotations.clone());
        let constants = class.fields.iter();
        let constants = constants.filter(|it| class.is_constant(it) && !it.has(access::PRIVATE));
        let mut offered = BTreeSet::from_iter(annotations.into_iter().flat_map(types_in));
        for method in 0..class.methods.len() {
            let Some(code) = class.code(method)? else {
                continue;
            };
            for instruction in code.instructions()? {
                if let (LDC | LDC_W, Some(index)) = (instruction.opcode(), instruction.constant()) {
                    let text = class
                        .pool
                        .class(index)
                        .or_else(|_| class.pool.string(index));
                    offered.extend(text.ok().map(|text| match text.starts_with('[') {
                        true => types_in(text).next().unwrap_or_default(),
                        false => dotted(text),
                    }));
                }
            }
        }
        Ok(Self {
            name: dotted(name),
            source: match class.source_file() {
                Some(file) => format!("{package}{file}"),
                None => format!("{package}{outermost}.java"),
            },
            constants: constants.map(|it| class.name_of(it).to_owned()).collect(),
            starts_process: class.pool.members().any(|it| {
                it.owner == "java/lang/ProcessBuilder"
                    || (it.owner, it.name) == ("java/lang/Runtime", "exec")
            }),
            is_annotation_processor: (supertypes.iter())
                .any(|it| it.starts_with("javax.annotation.processing.")),
            field_types: (class.fields.iter())
                .flat_map(|field| types_in(class.descriptor_of(field)))
                .collect(),
            declared: declared
                .flat_map(types_in)
                .chain(supertypes.clone())
                .collect(),
            supertypes,
            offered,
        })
    }
}

fn dotted(name: &str) -> String {
    name.replace('/', ".")
}

/// The classes in a descriptor or a generic signature.
fn types_in(text: &str) -> impl Iterator<Item = String> {
    let parts = text.split([';', '<', '>', ':']);
    parts.filter_map(|part| {
        let part = part.trim_start_matches(|c| "()[+-*^BCDFIJSZ".contains(c));
        part.strip_prefix('L').map(dotted)
    })
}

/// The `seeds`, and all that `edges` lead to from them.
pub fn closure<'a>(
    seeds: impl IntoIterator<Item = &'a str>,
    edges: impl IntoIterator<Item = (&'a str, &'a str)>,
) -> HashSet<&'a str> {
    let mut next = HashMap::<_, Vec<_>>::new();
    for (from, to) in edges {
        next.entry(from).or_default().push(to);
    }
    let (mut pending, mut reached) = (Vec::from_iter(seeds), HashSet::new());
    while let Some(class) = pending.pop() {
        if reached.insert(class) {
            pending.extend(next.get(class).into_iter().flatten());
        }
    }
    reached
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_classes_of_a_signature_are_found() {
        let signature = "<T:La/Bound;>(I[JLa/List<+La/Lot;>;TT;)[La/B$C;^La/Thrown;";
        assert_eq!(
            Vec::from_iter(types_in(signature)),
            ["a.Bound", "a.List", "a.Lot", "a.B$C", "a.Thrown"]
        );
    }
}
