use std::io;
use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Instrument(#[from] jriffle_instrumenter::Error),
    #[error("cannot find the program {}", .0.display())]
    ProgramNotFound(PathBuf),
    #[error("{} is not the `java` launcher", .0.display())]
    NotJava(PathBuf),
    #[error("cannot tell which JDK {} starts; it said: {said}", program.display())]
    UnknownHome { program: PathBuf, said: String },
    #[error("cannot start {}: {cause}", program.display())]
    Start { program: PathBuf, cause: io::Error },
    #[error("cannot read {}: {cause}", path.display())]
    Read { path: PathBuf, cause: io::Error },
    #[error("this user has no cache folder")]
    NoCache,
    #[error("cannot write to the cache folder {}: {cause}", folder.display())]
    Cache { folder: PathBuf, cause: io::Error },
    #[error("the JVM would split the path {} at its path separator", .0.display())]
    SeparatorInPath(PathBuf),
}

impl Error {
    /// What the user can do next.
    pub fn help(&self) -> Option<String> {
        let help = match self {
            Self::Instrument(error) => return error.help(),
            Self::ProgramNotFound(_) => {
                "put a JDK's bin folder on the PATH, or give the full path of `java`"
            }
            Self::NotJava(_) => {
                "give the JVM's own command, such as `jriffle run -- java -jar app.jar`; \
                 for a JVM that another program starts, pass it the flag that `jriffle instrument` prints"
            }
            Self::UnknownHome { .. } => "give the full path of the JDK's own bin/java",
            Self::Start { .. } | Self::Read { .. } => {
                "check that the JDK is complete, and built for this machine"
            }
            Self::NoCache | Self::Cache { .. } | Self::SeparatorInPath(_) => {
                "set JRIFFLE_CACHE_DIR to a writable folder whose path could be on a class path"
            }
        };
        Some(help.to_owned())
    }
}
