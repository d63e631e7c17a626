//! One module per command.

mod apis;
mod completions;
mod debug;
mod demo;
mod entropy;
mod fix;
mod gate;
mod history;
pub mod instrument;
mod nulls;
mod plugin_options;
mod reduce;
mod relaunch;
mod replay;
mod report;
mod rewrite;
mod run;
mod test;
mod verify;

use std::process::ExitCode;

use crate::error::Error;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Watch a test pass on the stock JDK, fail shuffled, and fail again from its ID
    Demo(demo::Args),
    /// Find the flaky tests of a Maven, Gradle or other build, for `debug` to explain and `fix` to mend
    Test(test::Args),
    /// Name the cause and the source line that make each test fail
    Debug(debug::Args),
    /// Propose patches for the findings, and keep those that it can prove
    Fix(fix::Args),
    /// Rebuild, and tell whether each finding is fixed
    Verify(verify::Args),
    /// Run tests again under an execution ID
    Replay(replay::Args),
    /// Show the results of `jriffle test` again, or merge those of its shards
    Report(report::Args),
    /// Rank the flaky, broken and mended tests in the reports of many CI runs
    History(history::Args),
    /// Run the real build, and try again only the failing tests that the baseline lists
    Gate(gate::Args),
    /// Find the clock, random or environment read that makes a program flaky
    #[command(subcommand)]
    Entropy(entropy::Command),
    /// Rank the methods that may return null, and list the callers that do not check
    Nulls(nulls::Args),
    /// Run a java command on the shuffled JDK
    Run(run::Args),
    /// Shrink a file while a command still shows a failure on it
    Reduce(reduce::Args),
    /// List the APIs whose result the Java specification leaves open
    Apis(apis::Args),
    /// Write the boot jar for a JDK, to pass to java yourself
    Instrument(instrument::Args),
    /// Print the completion script for a shell
    Completions(completions::Args),
    #[command(name = "__rewrite", hide = true)]
    Rewrite,
    #[command(name = "__gate-step", hide = true)]
    GateStep(gate::StepArgs),
    #[command(name = "__plugin-options", hide = true)]
    PluginOptions(plugin_options::Args),
    #[command(name = "__relaunch", hide = true)]
    Relaunch(relaunch::Args),
    #[command(name = "__jvm-arguments", hide = true)]
    JvmArguments(relaunch::GradleArgs),
}

impl Command {
    /// `grammar` is that of the whole program.
    pub fn run(self, grammar: fn() -> clap::Command) -> Result<ExitCode, Error> {
        match self {
            Self::Demo(args) => demo::run(args),
            Self::Test(args) => test::run(args),
            Self::Debug(args) => debug::run(args),
            Self::Fix(args) => fix::run(args),
            Self::Verify(args) => verify::run(args),
            Self::Report(args) => report::run(args),
            Self::History(args) => history::run(args),
            Self::Gate(args) => gate::run(args),
            Self::GateStep(args) => gate::step(args),
            Self::Completions(args) => completions::run(args, grammar()),
            Self::Replay(args) => replay::run(args),
            Self::PluginOptions(args) => plugin_options::run(args),
            Self::Relaunch(args) => relaunch::run(args),
            Self::JvmArguments(args) => relaunch::jvm_arguments(args),
            Self::Entropy(command) => entropy::run(command),
            Self::Nulls(args) => nulls::run(args),
            Self::Run(args) => run::run(args),
            Self::Reduce(args) => reduce::run(args),
            Self::Apis(args) => apis::run(args),
            Self::Instrument(args) => instrument::run(args),
            Self::Rewrite => rewrite::run(),
        }
    }
}
