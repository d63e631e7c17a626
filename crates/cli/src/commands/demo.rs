//! `jriffle demo`.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anstyle::{AnsiColor, Style};
use jriffle_engine::Scenario;
use jriffle_instrumenter::Jdk;
use jriffle_jvm::invocation::Invocation;
use jriffle_jvm::plan::{Chosen, Plan};
use jriffle_jvm::{Cache, Java};
use jriffle_model::{ExecutionId, Mode, Seed};
use serde::Serialize;

use crate::error::Error;
use crate::output::{Output, Report};

const MAIN: &str = "QueryStringTest";
const CLASS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/QueryStringTest.class"));
/// One of the six orders of three entries passes, so few seeds are ever needed.
const SEEDS: i64 = 20;

#[derive(clap::Args)]
pub struct Args {
    /// The JDK or JRE to use [default: JAVA_HOME, or else the java on the PATH]
    #[arg(long, value_name = "DIR")]
    java_home: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
}

#[derive(Serialize)]
struct Demo {
    jdk: Jdk,
    id: ExecutionId,
    stock: Outcome,
    shuffled: Outcome,
    replay: Outcome,
}

#[derive(Serialize)]
struct Outcome {
    passed: bool,
    output: String,
}

pub fn run(args: Args) -> Result<ExitCode, Error> {
    let java = Java::of_home_or_default(args.java_home.as_deref())?;
    let boot_jar = Cache::for_user()?.boot_jar(&java.jdk)?;
    let folder = tempfile::tempdir().map_err(Error::DemoFiles)?;
    fs::write(folder.path().join(format!("{MAIN}.class")), CLASS).map_err(Error::DemoFiles)?;
    let program = Invocation {
        arguments: ["-cp", ".", MAIN].map(Into::into).into(),
        folder: Some(folder.path().to_owned()),
        ..Invocation::default()
    };
    let execute = |id: ExecutionId| {
        let scenario = Scenario {
            variation: id.into(),
            ..Scenario::default()
        };
        let plan = Plan::of(&scenario, &Chosen::default());
        launch(
            &java,
            &program.shuffled(java.jdk.feature, &boot_jar, &plan, None)?,
        )
    };

    let stock = launch(&java, &program)?;
    stock.require(stock.passed, "passed on the stock JDK")?;
    let mut id = ExecutionId {
        mode: Mode::Stable,
        seed: Seed(1),
    };
    let mut shuffled = execute(id)?;
    while shuffled.passed && id.seed.0 < SEEDS {
        id.seed.0 += 1;
        shuffled = execute(id)?;
    }
    // A JVM that crashes exits with 1 too, and is no finding.
    shuffled.require(
        shuffled.output.starts_with("FAIL"),
        "failed its check when shuffled",
    )?;
    let replay = execute(id)?;
    replay.require(
        replay.output == shuffled.output,
        "failed in the same way again",
    )?;

    args.output.print(&Demo {
        jdk: java.jdk,
        id,
        stock,
        shuffled,
        replay,
    })?;
    Ok(ExitCode::SUCCESS)
}

fn launch(java: &Java, invocation: &Invocation) -> Result<Outcome, Error> {
    let cannot_start = jriffle_process::Error::starting(&java.program);
    // The program runs in another folder, where a relative path would mean something else.
    let launcher = std::path::absolute(&java.program).map_err(cannot_start)?;
    let output = invocation
        .command(launcher)
        .output()
        .map_err(cannot_start)?;
    let printed = [output.stdout, output.stderr].concat();
    Ok(Outcome {
        passed: output.status.success(),
        output: String::from_utf8_lossy(&printed).trim_end().to_owned(),
    })
}

impl Outcome {
    fn require(&self, holds: bool, expected: &'static str) -> Result<(), Error> {
        holds.then_some(()).ok_or_else(|| Error::DemoSurprise {
            expected,
            printed: self.output.clone(),
        })
    }
}

impl Report for Demo {
    fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let Self { jdk, id, .. } = self;
        writeln!(
            out,
            "`jriffle test --vary all` runs your tests with five kinds of hidden input changed: unspecified orders,\n\
             the order of the tests, a second run, the locale, zone, charset and date, and threads that are late.\n\n\
             Here is the first kind. {MAIN} joins the entries of a HashMap and compares the result with a fixed string.\n"
        )?;
        for (title, outcome) in [
            (
                format!("1. On the stock JDK {}", jdk.runtime_version),
                &self.stock,
            ),
            (format!("2. Shuffled, in execution {id}"), &self.shuffled),
            (
                format!("3. Replayed in a new JVM with -Djriffle.id={id}"),
                &self.replay,
            ),
        ] {
            let bold = Style::new().bold();
            let colour = if outcome.passed {
                AnsiColor::Green
            } else {
                AnsiColor::Red
            }
            .on_default();
            writeln!(
                out,
                "{bold}{title}{bold:#}\n   {colour}{}{colour:#}\n",
                outcome.output
            )?;
        }
        writeln!(
            out,
            "HashMap promises no order, so another JDK may break this test. A LinkedHashMap fixes it."
        )?;
        writeln!(
            out,
            "Try your own project: jriffle test --vary all --debug\nTry your own program: jriffle run -- java -jar app.jar"
        )
    }
}
