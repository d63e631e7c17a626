//! `jriffle reduce` on real files and commands.
#![cfg(unix)]

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{Run, jriffle, newest, temp_dir};

const INPUT: &str = "a b.txt";
const OUTPUT: &str = "a b.reduced.txt";

struct Case(TempDir);

impl Case {
    fn new(input: impl AsRef<[u8]>) -> Self {
        let folder = temp_dir();
        fs::write(folder.path().join(INPUT), input).unwrap();
        fs::create_dir(folder.path().join("tmp")).unwrap();
        Self(folder)
    }

    fn jriffle(&self) -> Command {
        let mut command = jriffle();
        command.current_dir(&self.0).arg("reduce");
        command
            .env("TMPDIR", self.0.path().join("tmp"))
            .env("LC_ALL", "C");
        command
    }

    /// `script` gets the candidate as `$1`.
    fn reduce(&self, flags: &[&str], script: &str) -> Command {
        let mut command = self.jriffle();
        command
            .args(flags)
            .args([INPUT, "--", "sh", "-c", script, "sh", "{}"]);
        command
    }

    fn report(&self, flags: &[&str], script: &str) -> Value {
        let flags = [flags, &["--format", "json"]].concat();
        serde_json::from_str(&self.reduce(&flags, script).succeeds()).unwrap()
    }

    fn bytes(&self, file: &str) -> Vec<u8> {
        fs::read(self.0.path().join(file)).unwrap()
    }

    fn text(&self, file: &str) -> String {
        String::from_utf8(self.bytes(file)).unwrap()
    }

    fn left_no_candidates(&self) -> bool {
        fs::read_dir(self.0.path().join("tmp")).unwrap().count() == 0
    }
}

fn numbered(lines: impl IntoIterator<Item = usize>) -> String {
    lines.into_iter().map(|n| format!("{n}\n")).collect()
}

#[track_caller]
fn refuses(command: &mut Command, reason: &str) {
    let said = command.exits(2).stderr;
    assert!(said.contains(reason) && said.contains("help:"), "{said}");
}

#[test]
fn takes_fewer_runs_than_picire() {
    let mut total = 0;
    for (needed, picire) in [
        (&[137][..], 13),
        (&[137, 802], 47),
        (&[5, 137, 400, 401, 802], 99),
    ] {
        let case = Case::new(numbered(1..=1000));
        let greps = String::from_iter(needed.iter().map(|n| format!(" && grep -qx {n} \"$1\"")));
        let report = case.report(&[], &format!("echo >>runs{greps}"));
        let runs = case.text("runs").len();
        assert_eq!(
            (&report["runs"], &report["output"]),
            (&runs.into(), &OUTPUT.into())
        );
        assert!(runs <= picire, "{runs} runs for {needed:?}");
        assert_eq!(case.text(OUTPUT), numbered(needed.iter().copied()));
        assert_eq!(case.text(INPUT), numbered(1..=1000));
        total += runs;
    }
    assert!(total * 10 <= (13 + 47 + 99) * 7, "{total}");
}

#[test]
fn each_unit_cuts_where_it_says() {
    for (by, input, pattern, expected) in [
        ("lines", "a\r\nb X\r\nc", "X", &b"b X\r\n"[..]),
        ("lines", "a\rb X\rc\r", "X", b"b X\r"),
        ("lines", "a\nX", "X", b"X"),
        ("tokens", "int b = a_X1(2);\n", "X", b"a_X1"),
        ("chars", "aéb", "\\303", "é".as_bytes()),
        ("chars", "a\r\nb", "\\r", b"\r\n"),
        ("bytes", "aéb", "\\303", b"\xc3"),
    ] {
        let case = Case::new(input);
        case.report(
            &["--by", by],
            &format!("grep -q \"$(printf '{pattern}')\" \"$1\""),
        );
        assert_eq!(case.bytes(OUTPUT), expected, "{by} of {input:?}");
    }
}

#[test]
fn encodings_survive() {
    let encodings: [fn(&str) -> Vec<u8>; 5] = [
        |text| format!("\u{feff}{text}").into(),
        |text| {
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        },
        |text| {
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_be_bytes)
                .collect()
        },
        |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.chars().map(|c| c as u8).collect(),
    ];
    for encode in encodings {
        for (by, expected) in [
            ("lines", "<b>éX</b>\r\n"),
            ("chars", "X"),
            ("xml", "<a>éX</a>"),
        ] {
            let case = Case::new(encode("<a>ü\r\n<b>éX</b>\r\n</a>\r\n"));
            case.report(&["--by", by], "grep -q X \"$1\"");
            assert_eq!(case.bytes(OUTPUT), encode(expected), "{by}");
        }
    }
}

#[test]
fn every_xml_candidate_is_well_formed() {
    let case = Case::new(
        "<?xml version='1.0'?>\n<!DOCTYPE r [<!ENTITY e 'x'>]>\n<r xmlns:n='u' id=\"'>\">\
         <?pi?><w><n:k a='1' b='&e;'>]]<i/>></n:k></w><![CDATA[<]]><!-- c -->&amp;</r>\n",
    );
    let script = "cat \"$1\" >>seen; printf '\\0' >>seen; grep -q \"<n:k.* b=.*]].*><\" \"$1\"";
    case.report(&["--by", "xml"], script);
    assert_eq!(
        case.text(OUTPUT),
        "<?xml version='1.0'?><!DOCTYPE r [<!ENTITY e 'x'>]><r xmlns:n='u'><n:k b='&e;'>]]</n:k></r>"
    );
    let seen = case.text("seen");
    assert!(seen.matches('\0').count() > 5);
    for candidate in seen.split_terminator('\0') {
        let options = roxmltree::ParsingOptions {
            allow_dtd: true,
            ..Default::default()
        };
        roxmltree::Document::parse_with_options(candidate, options).expect(candidate);
    }
}

#[test]
fn xml_may_use_the_entities_of_an_external_dtd() {
    let case = Case::new("<!DOCTYPE p SYSTEM 'p.dtd'><p><b/>&nbsp;</p>");
    case.report(&["--by", "xml"], "grep -q nbsp \"$1\"");
    assert_eq!(
        case.text(OUTPUT),
        "<!DOCTYPE p SYSTEM 'p.dtd'><p>&nbsp;</p>"
    );
}

#[test]
fn xml_nests_up_to_the_limit() {
    let nested = |depth| Case::new("<a>".repeat(depth) + "X" + &"</a>".repeat(depth));
    let (flags, script) = (["--by", "xml", "--jobs", "2"], "grep -q X \"$1\"");
    let deepest = nested(256);
    deepest.report(&flags, script);
    assert_eq!(deepest.text(OUTPUT), "<a>X</a>");
    refuses(
        &mut nested(257).reduce(&flags, script),
        "more than 256 deep",
    );
}

#[test]
fn jobs_give_the_same_result_from_private_folders() {
    let script = "case $1 in */'a b.txt') ;; *) exit 1;; esac
        ls -ld \"${1%/*}\" | grep -q ^drwx------ && mkdir \"$1.mine\" && test $(grep -c 7 \"$1\") -ge 3";
    for jobs in ["1", "4"] {
        let case = Case::new(numbered(1..=60));
        case.report(&["--jobs", jobs], script);
        assert_eq!(case.text(OUTPUT), "7\n17\n27\n");
        assert!(case.left_no_candidates());
    }
}

#[test]
fn a_script_can_be_its_own_command() {
    let case = Case::new("#!/bin/sh\na=1\nb=2\ntest -n \"$b\"\nexit\n");
    fs::set_permissions(case.0.path().join(INPUT), fs::Permissions::from_mode(0o555)).unwrap();
    case.jriffle().args([INPUT, "--", "{}"]).succeeds();
    assert!(!case.text(OUTPUT).contains("a=1"));
}

#[test]
fn a_hang_is_unresolved() {
    let case = Case::new("a\nb\n");
    let report = case.report(
        &[],
        "grep -q a \"$1\" || exit 1; grep -q b \"$1\" || sleep 600",
    );
    assert_eq!(
        (&report["timeouts"], &*case.text(OUTPUT)),
        (&1.into(), "a\nb\n")
    );
    refuses(
        &mut case.reduce(&["--timeout", "0.1"], "sleep 600"),
        "still running",
    );
}

#[test]
fn ctrl_c_keeps_the_best_so_far() {
    let case = Case::new(numbered(1..=64));
    let script = "test $(wc -l <\"$1\") -gt 10 || { kill -INT $PPID; sleep 600; }";
    let stdout = case.reduce(&["--timeout", "600"], script).exits(130).stdout;
    assert!(stdout.contains("best so far"), "{stdout}");
    assert!((11..32).contains(&case.text(OUTPUT).lines().count()));
    assert!(case.left_no_candidates());
}

#[test]
fn the_input_is_never_changed() {
    let case = Case::new("a\nX\n");
    let path = |name| case.0.path().join(name);
    symlink(INPUT, path("soft")).unwrap();
    fs::hard_link(path(INPUT), path("hard")).unwrap();
    for output in [INPUT, "tmp/../a b.txt", "soft", "hard"] {
        refuses(&mut case.reduce(&["-o", output], "true"), "is the input");
    }
    case.report(&[], "grep -q X \"$1\" && echo spoiled >\"$1\"");
    assert_eq!([case.text(INPUT), case.text(OUTPUT)], ["a\nX\n", "X\n"]);
}

#[test]
fn what_cannot_work_is_refused_and_writes_nothing() {
    let case = Case::new("<a>\n</b>");
    refuses(
        &mut case.reduce(&[], "echo all is well; exit 3"),
        "all is well",
    );
    refuses(&mut case.reduce(&["--by", "xml"], "true"), "on line 2");
    refuses(
        &mut case.reduce(&["-o", "tmp"], "true"),
        "not a regular file",
    );
    refuses(&mut case.reduce(&["-o", "no/such"], "true"), "cannot write");
    refuses(case.jriffle().args([INPUT, "--", "true"]), "has no {}");
    refuses(
        case.jriffle().args([INPUT, "--", "./absent", "{}"]),
        "cannot start",
    );
    refuses(
        case.jriffle().args(["absent", "--", "true", "{}"]),
        "cannot read absent",
    );
    refuses(
        &mut Case::new(b"\xff\xfea").reduce(&[], "true"),
        "--by bytes",
    );
    let marks = Case::new("\u{feff}\u{feff}<a é='é'/>");
    refuses(
        &mut marks.reduce(&["--by", "xml"], "true"),
        "second byte-order mark",
    );
    let huge = fs::File::create(case.0.path().join(INPUT)).unwrap();
    huge.set_len((64 << 20) + 1).unwrap();
    refuses(&mut case.reduce(&[], "true"), "larger than 64 MiB");
    assert!(!case.0.path().join(OUTPUT).exists());
}

#[test]
fn a_command_that_accepts_anything_draws_a_warning() {
    let said = Case::new("a\nb\n").reduce(&[], "true").exits(0).stderr;
    assert!(said.contains("even on an empty file"), "{said}");
}

#[test]
fn the_trace_shows_each_step() {
    let script = "grep -q 1 \"$1\" || exit 125; grep -q 3 \"$1\"";
    let said = Case::new(numbered(1..=4))
        .reduce(&["--trace"], script)
        .exits(0)
        .stderr;
    for step in [
        "step 1: with lines 1-2 it passes",
        "lines 3 it is unresolved",
        "lines 1, 3 it fails",
        "  1\\n3\\n",
    ] {
        assert!(said.contains(step), "{said}");
    }
}

#[test]
fn a_pause_waits_until_enter_or_ctrl_c() {
    let case = Case::new(numbered(1..=64));
    let mut command = case.reduce(&["--pause"], "echo >>runs; grep -q 33 \"$1\"");
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let lines = BufReader::new(child.stderr.take().unwrap()).lines();
    let mut prompts = lines.filter(|line| line.as_ref().unwrap().contains("press Enter"));
    prompts.next().unwrap().unwrap();
    stdin.write_all(b"\n").unwrap();
    prompts.next().unwrap().unwrap();
    Command::new("sh")
        .args(["-c", &format!("kill -INT {}", child.id())])
        .succeeds();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(case.text("runs").len(), 3);
}

#[test]
fn the_xml_example_runs() {
    let example = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/reduce");
    let case = Case::new("");
    let mut javac = Command::new(newest().tool("javac"));
    javac
        .arg("-d")
        .arg(case.0.path())
        .arg(example.join("Orders.java"))
        .succeeds();
    let path = format!(
        "{}/bin:{}",
        newest().home.display(),
        std::env::var("PATH").unwrap()
    );
    let mut reduce = case.jriffle();
    reduce.env("PATH", path).env_remove("CLASSPATH").args([
        "--by",
        "xml",
        "--timeout",
        "600",
        "-o",
        OUTPUT,
    ]);
    reduce
        .arg(example.join("orders.xml"))
        .arg("--")
        .arg(example.join("crashes.sh"))
        .arg("{}")
        .succeeds();
    assert_eq!(
        case.text(OUTPUT),
        r#"<?xml version="1.0" encoding="UTF-8"?><item quantity="0"><discount>50</discount></item>"#
    );
}
