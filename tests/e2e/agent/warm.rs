//! A warm JVM runs one plan after another, and each sees what it would in a new JVM.

use std::fs;
use std::io::Write;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use super::session::*;

struct Warm {
    session: Session,
    jvm: Child,
    plans: usize,
}

/// The lines of a plan's log.
struct Log {
    events: Events,
    others: Vec<String>,
}

impl Warm {
    fn start(java: Command, platform: &str) -> Self {
        let session = Session::new("warm", &[platform]);
        session.set("fresh", &[session.class_path[0].to_str().unwrap()]);
        let mut java = session.attach(java);
        java.arg("dev.jriffle.agent.WarmDriver");
        let jvm = java.stdin(Stdio::piped()).spawn().unwrap();
        Self {
            session,
            jvm,
            plans: 0,
        }
    }

    fn run(&mut self, entries: &[&str], methods: &[&str]) -> Log {
        self.plans += 1;
        let name = format!("plan-{}", self.plans);
        let log = self.session.path(&format!("log-{}", self.plans));
        let step = |method| format!("all:step=platform\u{1f}a.Trial\u{1f}a.Trial#{method}");
        let steps = Vec::from_iter(methods.iter().map(step)).join("\n");
        let harness = format!("all:warm\nall:log={}\n{steps}", log.display());
        self.session.write(&name, &[entries, &[&harness]].concat());
        let stdin = self.jvm.stdin.as_mut().unwrap();
        writeln!(stdin, "{}", self.session.path(&name).display()).unwrap();
        let text = loop {
            let text = fs::read_to_string(&log).unwrap_or_default();
            if text.contains("\"rested\"") && text.ends_with('\n') {
                break text;
            }
            assert_eq!(self.jvm.try_wait().unwrap(), None, "{text}");
            sleep(Duration::from_millis(5));
        };
        let events = text.lines().filter_map(|line| line.strip_prefix("event\t"));
        let others = text.lines().filter(|line| !line.starts_with("event\t"));
        Log {
            events: Events(events.map(|it| serde_json::from_str(it).unwrap()).collect()),
            others: others.map(str::to_owned).collect(),
        }
    }

    fn end(mut self) {
        drop(self.jvm.stdin.take());
        assert!(self.jvm.wait().unwrap().success());
    }
}

impl Log {
    fn failed(&self) -> Vec<String> {
        let name = |it: &String| Some(it.strip_prefix("a.Trial#")?.strip_suffix(" failed")?.into());
        self.events.outcomes().iter().filter_map(name).collect()
    }

    fn fitness(&self) -> &str {
        self.events.0.last().unwrap()["fitness"].as_str().unwrap()
    }

    /// The first atom of the kind whose site is in that method.
    fn atom(&self, kind: &str, method: &str) -> &str {
        let lines = self.others.iter().filter(|line| line.starts_with(kind));
        let mut atoms = lines.filter_map(|line| line.split('\t').nth(2));
        let atom = atoms.find(|atom| atom.contains(&format!("@a.Trial.{method}")));
        atom.unwrap_or_else(|| panic!("no atom in {:#?}", self.others))
    }
}

#[test]
fn each_plan_varies_only_what_it_names() {
    const ALL: [&str; 5] = ["lists", "draws", "formats", "dates", "startsThread"];
    for (jdk, platform) in versions(PLATFORM_1, PLATFORM_6) {
        let mut warm = Warm::start(jdk.shuffled("off-1"), platform);
        let stable = "collections:id=stable-3";
        let traced = warm.run(&["collections:id=reverse-1", "all:traced"], &ALL);
        assert_eq!(traced.failed(), ["lists"]);
        let listing = format!("collections:{}", traced.atom("collections", "lists"));
        let drawn = warm.run(&["random:id=random-1", "random:only"], &ALL);
        assert!(drawn.failed().is_empty());
        let drawn = warm.run(&["random:id=random-1"], &ALL);
        let draw = drawn.atom("random", "draws").split('=').next().unwrap();
        let draw = format!("random:{draw}=low");
        let environment = "environment:id=environment-1";
        for (entries, failed) in [
            (
                &["collections:id=reverse-1", "collections:only", &listing][..],
                &["lists"][..],
            ),
            (&["collections:id=reverse-1", "collections:only"], &[]),
            (&["collections:id=reverse-1", "all:control"], &[]),
            (&["random:id=random-1", "random:only", &draw], &["draws"]),
            (&[environment, "environment:locale=de-DE"], &["formats"]),
            (
                &[environment, "environment:date=2300-01-01T12:00"],
                &["dates"],
            ),
            (&["collections:id=off-1"], &[]),
        ] {
            let log = warm.run(entries, &ALL);
            assert_eq!(log.failed(), failed, "{entries:?}");
            assert_eq!(log.fitness(), "fit");
        }
        let late = warm.run(&["timing:id=timing-1"], &["startsThread"]);
        assert!(late.others.iter().any(|line| line.ends_with("\tthreaded")));
        assert!(warm.run(&[stable], &["startsThread"]).others.is_empty());

        let hash = |events: &Events| events.failure("a.Trial#hashes", "message").to_owned();
        let hashes = [(); 2].map(|()| hash(&warm.run(&[stable], &["hashes"]).events));
        warm.end();
        let cold = Session::new("warm", &[platform]);
        cold.steps("platform", &["a.Trial#hashes"]);
        let cold = hash(&cold.drive(jdk.shuffled("stable-3")));
        assert_eq!(hashes, [cold.clone(), cold]);
    }
}

#[test]
fn a_plan_finds_nothing_of_the_last_or_the_jvm_says_so() {
    for (jdk, platform) in versions(PLATFORM_1, PLATFORM_6) {
        let mut warm = Warm::start(jdk.java(), platform);
        let tracked = ["test-order:id=test-order-1", "test-order:track=project"];
        for _ in 0..2 {
            let polluted = warm.run(&tracked, &["pollutes", "isClean"]);
            assert_eq!(polluted.failed(), ["isClean"]);
            let is_write =
                |line: &&String| line.contains("#pollutes\t") && line.contains("a.Trial.runs\t0");
            assert_eq!(
                polluted.others.iter().filter(is_write).count(),
                1,
                "{:#?}",
                polluted.others
            );
            let alone = warm.run(&tracked, &["isClean"]);
            assert!(alone.failed().is_empty() && alone.fitness() == "fit");
        }
        assert_eq!(warm.run(&tracked, &["addsHook"]).fitness(), "spent");
        assert_eq!(warm.run(&tracked, &["isClean"]).fitness(), "fit");
        assert_eq!(warm.run(&tracked, &["leavesThread"]).fitness(), "spent");
        assert_eq!(
            warm.run(&tracked, &["isLoadedByLibrary"]).fitness(),
            "unfit"
        );
        warm.end();
    }
}
