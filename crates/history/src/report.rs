//! Reads one XML report, as Surefire, Failsafe, Gradle, TestNG and jriffle write them.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashSet};

use itertools::Itertools;
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use crate::names::{Entry, Names};
use crate::{Failed, Key};

const MOST_DEPTH: usize = 100;
const MOST_MESSAGE_BYTES: usize = 4000;
const MOST_FRAMES: usize = 200;

/// Who wrote a report. TestNG writes three beside that of the build, which each name tests in their own way. The best is first.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Writer {
    #[default]
    Build,
    TestNgResults,
    TestNgByClass,
    TestNgByTest,
}

#[derive(Default)]
pub struct Report {
    pub writer: Writer,
    /// TestNG's set-up and tear-down methods that have failed, which it lists as tests.
    pub configurations: Vec<Key>,
    pub tests: Vec<Key>,
    pub skipped: Vec<Key>,
    pub failures: Vec<Failed>,
    pub timestamp: Option<String>,
    /// Read only if it has a failure or no timestamp.
    pub properties: BTreeMap<String, String>,
    pub has_properties: bool,
}

struct Parser<'a, 't> {
    names: &'a Names,
    report: Report,
    /// The name of the file, without `TEST-` and its ending.
    stem: &'a str,
    suite: String,
    /// In TestNG's own format.
    class: String,
    properties: Vec<BytesStart<'t>>,
    /// The test that is being read, until it is known to be skipped.
    current: Option<Key>,
    /// How many failures the tests before it have.
    earlier_failures: usize,
    /// The text of the failure that is being read, which holds its stack, and the depth of its element.
    trace: Option<(String, usize)>,
    /// The tests whose last entry so far has failed.
    last_failed: HashSet<Key>,
    is_in_message: bool,
    buffer: String,
}

/// None for any other XML file, which is given up at its first element.
pub fn read(bytes: &[u8], stem: &str, names: &Names) -> Result<Option<Report>, String> {
    let encoding = xmldecl::parse(bytes).unwrap_or(encoding_rs::UTF_8);
    let (text, ..) = encoding.decode(bytes);
    let (mut reader, mut depth, mut has_root) = (Reader::from_str(&text), 0, false);
    let mut parser = Parser {
        names,
        report: Report::default(),
        stem,
        suite: String::new(),
        class: String::new(),
        properties: Vec::new(),
        current: None,
        earlier_failures: 0,
        trace: None,
        last_failed: HashSet::new(),
        is_in_message: false,
        buffer: String::new(),
    };
    loop {
        let event = reader.read_event();
        let damaged = |problem: String| {
            let before = text
                .as_bytes()
                .iter()
                .take(reader.buffer_position() as usize);
            format!(
                "it is damaged at line {}: {problem}",
                before.filter(|&&it| it == b'\n').count() + 1
            )
        };
        let (element, is_empty) = match event.map_err(|cause| damaged(cause.to_string()))? {
            Event::Start(element) => (element, false),
            Event::Empty(element) => (element, true),
            Event::End(_) => {
                parser.end(depth);
                depth -= 1;
                continue;
            }
            Event::Eof if depth > 0 => return Err(damaged("it ends too early".to_owned())),
            Event::Eof if text.trim().is_empty() => return Err("it is empty".to_owned()),
            Event::Eof if !has_root => return Err("it is no XML".to_owned()),
            Event::Eof => return parser.finish().map(Some).map_err(damaged),
            other => {
                parser.text(&other);
                continue;
            }
        };
        has_root = has_root
            || ["testsuite", "testsuites", "testng-results"].contains(&element.name().as_ref());
        depth += 1;
        if !has_root {
            return Ok(None);
        } else if depth > MOST_DEPTH {
            return Err(format!("it is nested deeper than {MOST_DEPTH} levels"));
        }
        parser.start(element, depth).map_err(damaged)?;
        if is_empty {
            parser.end(depth);
            depth -= 1;
        }
    }
}

/// Each is empty if the element lacks it.
fn attributes<'e, const N: usize>(
    element: &'e BytesStart,
    names: [&str; N],
) -> Result<[Cow<'e, str>; N], String> {
    let (mut values, mut left) = ([const { Cow::Borrowed("") }; N], N);
    for attribute in element.attributes().with_checks(false) {
        let attribute = attribute.map_err(|cause| cause.to_string())?;
        if let Some(at) = names.iter().position(|it| *it == attribute.key.as_ref()) {
            values[at] = match attribute.value.contains('&') {
                true => Cow::Owned(
                    quick_xml::escape::unescape(&attribute.value)
                        .map_err(|cause| cause.to_string())?
                        .into_owned(),
                ),
                false => attribute.value,
            };
            left -= 1;
            if left == 0 {
                break;
            }
        }
    }
    Ok(values)
}

impl<'t> Parser<'_, 't> {
    fn start(&mut self, element: BytesStart<'t>, depth: usize) -> Result<(), String> {
        match element.name().as_ref() {
            "testcase" => {
                let [name, class] = attributes(&element, ["name", "classname"])?;
                self.begin(&class, &name);
            }
            "property" => self.properties.push(element),
            "testsuite" | "testsuites" | "suite" => {
                let [name, timestamp, started] =
                    attributes(&element, ["name", "timestamp", "started-at"])?;
                self.suite = name.into_owned();
                let time = [timestamp, started]
                    .into_iter()
                    .find(|it| !it.is_empty())
                    .map(Cow::into_owned);
                self.report.timestamp = self.report.timestamp.take().into_iter().chain(time).min();
            }
            "skipped" if self.report.failures.len() == self.earlier_failures => self.skip(),
            // In the junit.xml of `jriffle test`, an error is about the run and not about a test.
            "error" if self.suite.split(' ').next() == Some("jriffle") => {}
            kind @ ("failure" | "error" | "rerunFailure" | "rerunError" | "flakyFailure"
            | "flakyError") => {
                let [exception, message] = attributes(&element, ["type", "message"])?;
                self.fail(&exception, &message, kind.starts_with("flaky"));
                self.trace = Some((String::new(), depth));
            }
            "class" => [self.class] = attributes(&element, ["name"])?.map(Cow::into_owned),
            "test-method" => self.begin_testng(&element)?,
            "exception" if self.report.failures.len() > self.earlier_failures => {
                let [class] = attributes(&element, ["class"])?;
                self.report
                    .failures
                    .last_mut()
                    .into_iter()
                    .for_each(|it| it.exception = class.to_string());
                self.trace = Some((String::new(), depth));
            }
            "message" => self.is_in_message = self.trace.is_some(),
            _ => {}
        }
        Ok(())
    }

    fn begin(&mut self, class: &str, name: &str) {
        let class = if class.is_empty() { &self.suite } else { class };
        let class = without_suffix(class);
        let within = [&*self.suite, self.stem];
        let key = self.names.key(
            Entry {
                class,
                name,
                within,
            },
            &mut self.buffer,
        );
        self.report.tests.push(key);
        if !self.last_failed.is_empty() {
            self.last_failed.remove(&key);
        }
        (self.current, self.earlier_failures) = (Some(key), self.report.failures.len());
    }

    fn begin_testng(&mut self, element: &BytesStart) -> Result<(), String> {
        let [name, status, is_config, retried] =
            attributes(element, ["name", "status", "is-config", "retried"])?;
        (self.report.writer, self.current, self.earlier_failures) =
            (Writer::TestNgResults, None, self.report.failures.len());
        if is_config == "true" && status != "FAIL" {
            return Ok(());
        }
        self.begin(&self.class.clone(), &name);
        let configuration = self.current.filter(|_| is_config == "true");
        self.report.configurations.extend(configuration);
        match (&*status, retried == "true") {
            ("FAIL", _) | ("SKIP", true) => self.fail("", "", status == "SKIP"),
            ("SKIP", false) => self.skip(),
            _ => {}
        }
        Ok(())
    }

    fn skip(&mut self) {
        if let Some(test) = self.current.take() {
            // An attempt that was skipped has not passed.
            self.last_failed.insert(test);
            self.report.skipped.extend(self.report.tests.pop());
        }
    }

    fn fail(&mut self, kind: &str, message: &str, is_hidden: bool) {
        let (exception, message) = exception_and_message(kind, message);
        self.last_failed.extend(self.current);
        self.report.failures.extend(self.current.map(|test| Failed {
            test,
            is_hidden,
            exception,
            message,
            frames: self.names.key_of_text(""),
        }));
    }

    fn text(&mut self, event: &Event) {
        let text: &str = match event {
            Event::Text(text) => text,
            Event::CData(text) => text,
            Event::Comment(text) => {
                match text
                    .trim()
                    .strip_prefix("Generated by org.testng.reporters.")
                {
                    Some("JUnitReportReporter") => self.report.writer = Writer::TestNgByClass,
                    Some(_) => self.report.writer = Writer::TestNgByTest,
                    None => {}
                }
                return;
            }
            _ => return,
        };
        match (&mut self.trace, self.report.failures.last_mut()) {
            (Some(_), Some(failed)) if self.is_in_message => failed.message += text.trim(),
            (Some((trace, _)), _) => trace.push_str(text),
            (None, _) => {}
        }
    }

    fn end(&mut self, depth: usize) {
        self.is_in_message = false;
        let trace = self.trace.take_if(|(_, own)| *own == depth);
        let own = self.report.failures[self.earlier_failures..].last_mut();
        let Some(((trace, _), failed)) = trace.zip(own) else {
            return;
        };
        let frames = trace.split(['\n', '\r']).filter_map(|line| {
            let (method, _) = line.trim().strip_prefix("at ")?.split_once('(')?;
            // A loader and a module may come first.
            method.rsplit('/').next()
        });
        failed.frames = self.names.key_of_text(&frames.take(MOST_FRAMES).join("\n"));
        if trace.contains("Invoker.invokeConfigurationMethod(") {
            self.report.configurations.push(failed.test);
        }
        // Some versions of Surefire give the message only here.
        if failed.message.is_empty() {
            let (exception, message) =
                exception_and_message("", trace.trim().lines().next().unwrap_or(""));
            if failed.exception.is_empty() || failed.exception == exception {
                (failed.exception, failed.message) = (exception, message);
            }
        }
        failed
            .message
            .truncate(failed.message.floor_char_boundary(MOST_MESSAGE_BYTES));
    }

    fn finish(self) -> Result<Report, String> {
        let mut report = self.report;
        report.has_properties = !self.properties.is_empty();
        if !report.failures.is_empty() || report.timestamp.is_none() {
            for property in &self.properties {
                let [name, value] = attributes(property, ["name", "value"])?;
                report
                    .properties
                    .insert(name.into_owned(), value.into_owned());
            }
        }
        // Gradle lists each attempt as a test of its own. Elsewhere, two of one name are two cases.
        if !report.has_properties && report.writer == Writer::Build {
            for failure in &mut report.failures {
                let is_case = self.names.entry(failure.test).name.starts_with('[');
                failure.is_hidden |= !is_case && !self.last_failed.contains(&failure.test);
            }
        }
        Ok(report)
    }
}

/// Surefire writes `a.B(suffix)` under its `reportNameSuffix`.
fn without_suffix(class: &str) -> &str {
    let suffixed = class.strip_suffix(')').and_then(|it| it.split_once('('));
    let own = suffixed
        .map(|it| it.0)
        .filter(|it| !it.is_empty() && !it.contains(' '));
    own.unwrap_or(class)
}

/// Surefire 2 puts the message after the type, and Gradle the type before the message.
/// Surefire takes the type from the exception's own text, which may be anything.
fn exception_and_message(kind: &str, message: &str) -> (String, String) {
    let class_in = |text: &str| {
        let start = text.split(':').next().unwrap_or(text).trim();
        let is_part = |c: char| c.is_alphanumeric() || "._$".contains(c);
        (start.contains('.') && start.chars().all(is_part)).then(|| start.to_owned())
    };
    let is_thrown = |class: &String| {
        ["Error", "Exception", "Failure"]
            .iter()
            .any(|it| class.ends_with(it))
    };
    let exception = class_in(kind)
        .or(class_in(message).filter(is_thrown))
        .unwrap_or_default();
    let message = message.strip_prefix(&exception).unwrap_or(message);
    (exception, message.trim_start_matches(':').trim().to_owned())
}
