use std::io;
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Process(#[from] jriffle_process::Error),
    #[error(transparent)]
    Instrument(#[from] jriffle_instrumenter::Error),
    #[error("cannot find the program {}", .0.display())]
    ProgramNotFound(PathBuf),
    #[error("{} is not the `java` launcher", .0.display())]
    NotJava(PathBuf),
    #[error("cannot tell which JDK {} starts; it said: {said}", program.display())]
    UnknownHome { program: PathBuf, said: String },
    #[error("cannot read {}: {cause}", path.display())]
    Read { path: PathBuf, cause: io::Error },
    #[error("this user has no cache folder")]
    NoCache,
    #[error("cannot write to the cache folder {}: {cause}", folder.display())]
    Cache { folder: PathBuf, cause: io::Error },
    #[error("the JVM would split the path {} at its path separator", .0.display())]
    SeparatorInPath(PathBuf),
    #[error("cannot write {}: {cause}", path.display())]
    Write { path: PathBuf, cause: io::Error },
    #[error("cannot write to the temporary folder {folder}: {0}", folder = std::env::temp_dir().display())]
    TemporaryFolder(io::Error),
    #[error("cannot read the JDK's classes: {0}")]
    JdkClasses(jriffle_classlib::Error),
}

impl Error {
    pub fn reading(path: &Path) -> impl Fn(io::Error) -> Self + Copy {
        move |cause| Self::Read {
            path: path.into(),
            cause,
        }
    }

    pub fn writing(path: &Path) -> impl Fn(io::Error) -> Self + Copy {
        move |cause| Self::Write {
            path: path.into(),
            cause,
        }
    }

    pub fn is_interruption(&self) -> bool {
        matches!(self, Self::Process(error) if error.is_interruption())
    }

    /// Whether one command could not be started, where another might.
    pub fn prevents_start(&self) -> bool {
        matches!(
            self,
            Self::Process(jriffle_process::Error::Start { .. }) | Self::SeparatorInPath(_)
        )
    }

    /// What the user can do next.
    pub fn help(&self) -> Option<String> {
        let help = match self {
            Self::Process(error) => return error.help(),
            Self::Instrument(error) => return error.help(),
            Self::JdkClasses(_) => "name another JDK with --java-home",
            Self::TemporaryFolder(_) => "make room there, or set TMPDIR to another folder",
            Self::Write { .. } => "check that the disk is not full and that the folder is writable",
            Self::ProgramNotFound(_) => {
                "put a JDK's bin folder on the PATH, or give the full path of `java`"
            }
            Self::NotJava(_) => {
                "give the JVM's own command, such as `jriffle run -- java -jar app.jar`; \
                 for a JVM that another program starts, pass it the flag that `jriffle instrument` prints"
            }
            Self::UnknownHome { .. } => "give the full path of the JDK's own bin/java",
            Self::Read { .. } => "check that the file is complete, and built for this machine",
            Self::NoCache | Self::Cache { .. } | Self::SeparatorInPath(_) => {
                "set JRIFFLE_CACHE_DIR to a writable folder whose path could be on a class path"
            }
        };
        Some(help.to_owned())
    }
}
