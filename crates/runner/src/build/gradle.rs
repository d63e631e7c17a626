//! Gradle. A warm daemon has its own environment, so the agent travels in an init script.

use std::ffi::OsString;
use std::path::Path;

use crate::Error;
use crate::session::Session;

pub fn is_in(folder: &Path) -> bool {
    let scripts = [
        "settings.gradle",
        "settings.gradle.kts",
        "build.gradle",
        "build.gradle.kts",
    ];
    scripts.iter().any(|script| folder.join(script).is_file())
}

pub fn options(session: &Session) -> Result<Vec<OsString>, Error> {
    let script = session.write("init.gradle", include_str!("init.gradle"))?;
    let folder = OsString::from_iter(["-Djriffle.session=".as_ref(), session.path().as_os_str()]);
    Ok(vec![
        folder,
        "--init-script".into(),
        script.into(),
        "--continue".into(),
        "--console=plain".into(),
    ])
}
