//! The arguments under which Maven or Gradle runs every test, and changes no cache and no repository.
//! Every build that runs tests gets them: ours, and those that the user's script starts.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use jriffle_jvm::session::Setup;

use super::ask::ask;
use super::tool::Tool;
use super::{gradle, maven};
use crate::error::Error;

/// `start` makes the command that starts the tool in `folder`, with no argument for it.
pub fn arguments(
    tool: Tool,
    users: &[OsString],
    folder: &Path,
    (session, setup): (&Path, &Setup),
    start: impl FnOnce() -> Command,
) -> Result<Vec<OsString>, Error> {
    Ok(match tool {
        Tool::Maven => {
            let mut arguments = maven::arguments(users, setup.plan.id.is_none());
            let ask = |question| ask(start(), question);
            arguments.push(maven::install_options(
                &arguments,
                folder,
                &setup.installed,
                ask,
            )?);
            arguments
        }
        Tool::Gradle => [gradle::options(session)?, users.to_vec()].concat(),
        Tool::Other => users.to_vec(),
    })
}
