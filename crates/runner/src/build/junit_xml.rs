//! The test cases in a JUnit XML file.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use quick_xml::Reader;
use quick_xml::events::Event;

/// The class and the name of each case that was not skipped, and whether it passed. It stops at the first damage.
pub fn cases(file: &Path) -> Vec<(String, String, bool)> {
    let Ok(file) = File::open(file) else {
        return Vec::new();
    };
    let (mut reader, mut buffer, mut cases) = (
        Reader::from_reader(BufReader::new(file)),
        Vec::new(),
        Vec::new(),
    );
    loop {
        buffer.clear();
        let element = match reader.read_event_into(&mut buffer) {
            Ok(Event::Start(element) | Event::Empty(element)) => element,
            Ok(Event::Eof) | Err(_) => return cases,
            Ok(_) => continue,
        };
        let attribute = |name: &str| {
            let value = element.try_get_attribute(name).ok().flatten();
            value
                .and_then(|it| Some(quick_xml::escape::unescape(&it.value).ok()?.into_owned()))
                .unwrap_or_default()
        };
        match element.name().as_ref() {
            "testcase" => cases.push((attribute("classname"), attribute("name"), true)),
            "skipped" => drop(cases.pop()),
            "failure" | "error" => cases.last_mut().into_iter().for_each(|case| case.2 = false),
            _ => {}
        }
    }
}
