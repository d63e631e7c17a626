//! Which of a project's classes a change to its sources can reach, by the references in the class files.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use jriffle_classlib::{ClassFile, visit_classes};

/// Code in these packages runs a class of the project only if it is handed that class, or an object of it.
/// Any other library may search for classes. So if this list falls behind, more tests are explored and none is missed.
const PASSIVE: [&str; 24] = [
    "java/",
    "javax/annotation/",
    "javax/crypto/",
    "kotlin/",
    "lombok/",
    "junit/",
    "org/junit/",
    "org/opentest4j/",
    "org/testng/",
    "org/hamcrest/",
    "org/assertj/",
    "org/mockito/",
    "org/awaitility/",
    "org/slf4j/",
    "org/jetbrains/annotations/",
    "org/jspecify/",
    "org/apache/commons/lang3/",
    "org/apache/commons/collections4/",
    "org/apache/commons/io/",
    "com/google/common/base/",
    "com/google/common/collect/",
    "com/google/common/truth/",
    "com/google/gson/",
    "dev/jriffle/",
];
/// Within those packages, the classes and methods that get at code by a name, or in another process.
const ACTIVE: [&str; 23] = [
    "java/beans/",
    "java/io/ObjectInputStream",
    "java/lang/Class.forName",
    "java/lang/ClassLoader.loadClass",
    "java/lang/ClassLoader.getResources",
    "java/lang/ModuleLayer",
    "java/lang/ProcessBuilder",
    "java/lang/Runtime.exec",
    "java/lang/invoke/MethodHandles$Lookup.findClass",
    "java/net/Socket",
    "java/net/URL.open",
    "java/net/URLClassLoader",
    "java/net/http/",
    "java/nio/channels/Socket",
    "java/rmi/",
    "java/sql/DriverManager",
    "java/util/ResourceBundle",
    "java/util/ServiceLoader",
    "org/apache/commons/lang3/ClassUtils",
    "org/apache/commons/lang3/SerializationUtils",
    "org/junit/platform/",
    "org/testng/TestNG",
    "org/testng/xml/",
];

struct Class {
    name: String,
    /// The source file below its root, such as `a/b/C.java`.
    source: String,
    supertypes: Vec<String>,
    /// Each word of its constants that could be a class's name: in code, in annotations and in strings.
    mentions: HashSet<String>,
    /// The classes that it is compiled against, with `/`, and their members as `a/B.c`.
    links: HashSet<String>,
}

impl Class {
    fn of(class: &ClassFile) -> Self {
        let package = class
            .name()
            .rfind('/')
            .map_or("", |end| &class.name()[..=end]);
        let words = class.pool.texts().flat_map(words);
        // In a descriptor, the name follows an `L` and any primitive types before it.
        let in_descriptor = |word: &str| {
            word.trim_start_matches(|c| "BCDFIJSZ".contains(c))
                .strip_prefix('L')
                .map(str::to_owned)
        };
        let words = words.flat_map(|word| [word.to_owned()].into_iter().chain(in_descriptor(word)));
        let members = class.pool.members();
        let members =
            members.map(|it| format!("{}.{}", it.owner.trim_start_matches(['[', 'L']), it.name));
        // Annotations are named only as descriptors.
        let described = class
            .pool
            .texts()
            .filter_map(|text| text.strip_prefix('L')?.strip_suffix(';'));
        let types = described
            .filter(|name| !name.contains(['<', ';']))
            .chain(class.supertypes());
        Self {
            links: members.chain(types.map(str::to_owned)).collect(),
            name: class.name().replace('/', "."),
            source: format!("{package}{}", class.source_file().unwrap_or("?")),
            supertypes: class
                .supertypes()
                .map(|name| name.replace('/', "."))
                .collect(),
            mentions: words.map(|word| word.replace('/', ".")).collect(),
        }
    }

    /// Whether it may come to a class that it does not name. `is_own` tells the project's classes.
    fn may_search(&self, is_own: impl Fn(&str) -> bool) -> bool {
        self.links.iter().any(|link| {
            let class = link.split(['.', ';']).next().unwrap_or(link);
            let is_in = |list: &[&str]| list.iter().any(|start| link.starts_with(start));
            // An array of a primitive type has no package.
            class.contains('/')
                && !is_own(&class.replace('/', "."))
                && (!is_in(&PASSIVE) || is_in(&ACTIVE))
        })
    }

    /// Whether it names `file`, or files with its ending.
    fn may_read(&self, file: &Path) -> bool {
        let end = file.extension().map(|end| format!(".{}", end.display()));
        let end = end.unwrap_or_else(|| file.file_name().unwrap_or_default().display().to_string());
        self.mentions.iter().any(|word| word.ends_with(&end))
    }
}

pub struct Affected {
    unaffected: HashSet<String>,
}

impl Affected {
    /// `files` have changed, and `tests` are the test classes. The error says why every test must run.
    pub fn by(files: &[String], project: &Path, tests: &BTreeSet<&str>) -> Result<Self, String> {
        let (prose, files): (Vec<_>, Vec<_>) = files.iter().partition(|file| is_prose(file));
        if let Some(file) = files.iter().find(|file| !file.ends_with(".java")) {
            return Err(format!("{file}, which is no Java source, has changed"));
        }
        let class_files =
            files_under(project).filter(|path| path.extension().is_some_and(|end| end == "class"));
        let visited = visit_classes(&Vec::from_iter(class_files), &|class| Ok(Class::of(class)));
        let unreadable = |problem: String| {
            format!("a class file cannot be read ({problem}), so it is unknown what has changed")
        };
        let visited = visited
            .map_err(|error| unreadable(error.to_string()))?
            .into_iter();
        let classes: Vec<Class> = visited
            .map(|visit| visit.result.map_err(unreadable))
            .collect::<Result<_, _>>()?;

        let mut users: HashMap<&str, Vec<&str>> = classes
            .iter()
            .map(|class| (&*class.name, Vec::new()))
            .collect();
        for class in &classes {
            for used in &class.mentions {
                users
                    .get_mut(&**used)
                    .into_iter()
                    .for_each(|users| users.push(&class.name));
            }
            // Whoever uses a type may be handed any implementation of it.
            if !tests.contains(&*class.name) {
                let mut own = Vec::from_iter(class.supertypes.iter().map(String::as_str));
                own.retain(|name| users.contains_key(name));
                users.entry(&class.name).or_default().extend(own);
            }
        }

        let is_in_doubt = |class: &&Class| {
            !files.is_empty() && class.may_search(|name| users.contains_key(name))
                || prose.iter().any(|file| class.may_read(Path::new(file)))
        };
        let mut affected = reach(&users, classes.iter().filter(is_in_doubt));
        let named_in_resources = words_of_resources(project);
        for file in files {
            let compiled_from = |class: &&Class| Path::new(file).ends_with(&class.source);
            let reached = reach(&users, classes.iter().filter(compiled_from));
            if !reached.iter().any(|class| tests.contains(class)) {
                return Err(format!(
                    "{file}, which tests could reach only by reflection, has changed"
                ));
            }
            if let Some(class) = reached
                .iter()
                .find(|class| named_in_resources.contains(**class) || **class == "module-info")
            {
                return Err(format!(
                    "{file} may be loaded by name, through {class}, and has changed"
                ));
            }
            affected.extend(reached);
        }
        let unaffected = classes
            .iter()
            .filter(|class| !affected.contains(&*class.name));
        Ok(Self {
            unaffected: unaffected.map(|class| class.name.clone()).collect(),
        })
    }

    /// Also true for a name that no class file has, since nothing is known of it.
    pub fn holds(&self, class: &str) -> bool {
        !self.unaffected.contains(class)
    }
}

/// A document outside the source and test folders, which is on no class path.
fn is_prose(file: &str) -> bool {
    let path = Path::new(file);
    let is_one_of =
        |name: Option<&OsStr>, list: &[&str]| list.iter().any(|it| name == Some(it.as_ref()));
    let is_on_class_path = |folder| is_one_of(Some(folder), &["src", "test", "tests", "resources"]);
    (is_one_of(path.extension(), &["md", "adoc"])
        || is_one_of(path.file_stem(), &["LICENSE", "NOTICE"]))
        && !path.iter().any(is_on_class_path)
}

/// The pieces of `text` that could be a class's name.
fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && !"_$./".contains(c))
}

/// Service files, XML and properties name classes that no class file refers to.
fn words_of_resources(project: &Path) -> HashSet<String> {
    const LARGEST_CONFIGURATION: u64 = 1 << 20;
    let mut found = HashSet::new();
    for file in files_under(project) {
        let is_resource = file.strip_prefix(project).is_ok_and(|inside| {
            inside
                .iter()
                .any(|folder| folder == "resources" || folder == "META-INF")
        });
        if is_resource
            && file
                .metadata()
                .is_ok_and(|file| file.len() <= LARGEST_CONFIGURATION)
        {
            let bytes = std::fs::read(file).unwrap_or_default();
            found.extend(
                words(&String::from_utf8_lossy(&bytes))
                    .map(|word| word.trim_matches('/').to_owned()),
            );
        }
    }
    found
}

fn files_under(project: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = walkdir::WalkDir::new(project).into_iter();
    let entries = entries.filter_entry(|entry| entry.file_name() != ".git");
    entries.flatten().map(walkdir::DirEntry::into_path)
}

fn reach<'a>(
    users: &HashMap<&'a str, Vec<&'a str>>,
    changed: impl Iterator<Item = &'a Class>,
) -> HashSet<&'a str> {
    let mut pending = Vec::from_iter(changed.map(|class| &*class.name));
    let mut reached = HashSet::new();
    while let Some(class) = pending.pop() {
        if reached.insert(class) {
            pending.extend(&users[class]);
        }
    }
    reached
}
