//! Between the engine's types and the wire: a variation as entries of the plan, and the log's lines as an observation.

use std::collections::BTreeMap;
use std::fmt::Write;

use jriffle_engine::{
    Change, LateCall, Observation, Owner, Read, ReadParser, ShuffledCall, Site, SpentWait,
    StateUse, Variation, surroundings_of,
};
use jriffle_instrumenter::entropy_sources;
use jriffle_model::{DelayLimits, Mode, TestName};

use super::exchange::{Exchange, ITEM_END, LogLine, entry};
use crate::Error;

/// Past this many calls at a site, the runtime writes only each multiple of it.
const SAMPLING: u32 = 64;

#[derive(Debug, Clone, Default)]
pub struct KindOptions {
    pub include: Vec<String>,
    pub exclude: Vec<String>,
    pub delay_limits: DelayLimits,
}

pub fn entries(variation: &Variation, options: &KindOptions) -> Vec<String> {
    let kind = variation.id.map_or("all", |id| id.mode.kind().name());
    let own = |atom: &dyn std::fmt::Display| entry(kind, atom);
    let mut entries = Vec::from_iter(variation.id.map(|id| own(&format!("id={id}"))));
    for (name, is_set) in [
        ("control", variation.control),
        ("hollow", variation.hollow),
        ("traced", variation.traced),
    ] {
        entries.extend(is_set.then(|| entry("all", name)));
    }
    for (name, list) in [("include", &options.include), ("exclude", &options.exclude)] {
        let setting = format!("{name}={}", list.join(","));
        entries.extend((!list.is_empty()).then(|| entry("collections", setting)));
    }
    for (flag, millis) in options.delay_limits.flags() {
        entries.push(entry("timing", format!("{}={millis}", &flag[2..])));
    }
    if let Some(id) = variation.id.filter(|id| id.mode == Mode::Environment) {
        let usual = || surroundings_of(id.seed, chrono::Utc::now().date_naive());
        let settings = variation.surroundings.clone().unwrap_or_else(usual);
        entries.extend(settings.iter().map(|setting| own(setting)));
    }
    if let Some(only) = &variation.only {
        entries.extend([own(&"only"), own(&format!("others={}", only.others))]);
        entries.extend(only.choices.iter().map(|choice| own(choice)));
    }
    if let Some(delays) = &variation.delays {
        entries.push(own(&"only"));
        entries.extend(delays.iter().map(|planned| match &planned.during {
            Some(test) => format!("{}\t{test}", own(&planned.delay)),
            None => own(&planned.delay),
        }));
    }
    if let Some(tracking) = &variation.tracking {
        entries.push(own(match tracking.libraries {
            true => &"track=libraries",
            false => &"track=project",
        }));
        entries.extend((variation.hidden.iter()).map(|file| own(&format!("file={file}"))));
        for undo in &tracking.undo {
            let entry = own(&format!("undo={}", undo.state));
            entries.push(format!("{entry}\t{}", undo.scope));
        }
    }
    if let Some(reads) = &variation.reads {
        entries.push(entry("read", "record"));
        entries.extend(sources().chain(served(reads)).map(|it| entry("read", it)));
    }
    entries
}

/// As the runtime's `Served` takes them: each place once, with the values of its reads in their order.
fn served(reads: &[Read]) -> impl Iterator<Item = String> {
    let mut places = BTreeMap::<_, BTreeMap<_, _>>::new();
    for read in reads.iter().filter(|read| !read.is_masked()) {
        let values = places.entry(&read.place).or_default();
        values.insert(read.number, &read.value);
    }
    places.into_iter().map(|(place, values)| {
        let place = place.place_text().replace('\t', &ITEM_END.to_string());
        let mut atom = format!("serve={place}{ITEM_END}");
        for (number, value) in values {
            let _ = write!(atom, "{number}{ITEM_END}{value}{ITEM_END}");
        }
        atom
    })
}

fn sources() -> impl Iterator<Item = String> {
    let mut atoms = Vec::new();
    for source in entropy_sources().iter().filter(|source| !source.implicit) {
        for class in &source.classes {
            // A stack frame has no descriptor.
            for name in source.methods.iter().filter_map(|it| it.split('(').next()) {
                let kind = source.kind.name();
                atoms.push(format!("source={kind}{ITEM_END}{class}{ITEM_END}{name}"));
            }
        }
    }
    atoms.into_iter()
}

/// Adds what the logs hold to `seen`. False if no JVM got as far as its main class.
pub fn observe(exchange: &Exchange, seen: &mut Observation) -> Result<bool, Error> {
    let mut parser = ReadParser::default();
    let mut position = seen
        .choices
        .values()
        .map(|it| it.last + 1)
        .max()
        .unwrap_or(0);
    exchange.read_logs(|line| match line.field(LogLine::KIND) {
        "collections" | "environment" => {
            add_choice(line, position, seen);
            position += 1;
        }
        "timing" => drop(add_delay(line, seen)),
        "test-order" | "rerun" => seen.state.push(state_use(line)),
        "read" => match &line.0["read\t".len()..] {
            "" => seen.repeats.push(seen.reads.len()),
            read => seen.reads.extend(parser.parse(read)),
        },
        _ => {}
    })
}

fn add_choice(line: LogLine, position: usize, seen: &mut Observation) {
    let (atom, during) = (line.field(LogLine::ATOM), line.field(LogLine::DURING));
    let (site, call) = atom.split_once('#').unwrap_or((atom, "1"));
    let (api, frame) = match site.split_once('@') {
        Some((api, frame)) => (api.to_owned(), frame.to_owned()),
        None => (
            format!("{site} {}", line.field(LogLine::SUBJECT)),
            String::new(),
        ),
    };
    let call: u32 = call.parse().unwrap_or(1);
    let visits = seen.choices.entry(Site { api, frame }).or_default();
    let unwritten = match call < SAMPLING {
        true => 0,
        false => SAMPLING - 1 - call % SAMPLING,
    };
    visits.most_calls = visits.most_calls.max(call.saturating_add(unwritten));
    visits.last = position;
    let method = during.split('[').next().unwrap_or(during);
    visits.last_in.insert(method.to_owned(), position);
    let stack = line.list(LogLine::STACK);
    visits
        .shuffled
        .extend((!stack.is_empty()).then(|| ShuffledCall {
            during: during.to_owned(),
            stack,
            stock_order: line.list(LogLine::STOCK),
            failing_order: line.list(LogLine::VARIED),
            listed_class: line.field(LogLine::SUBJECT).to_owned(),
            origin: line.list(LogLine::EXTRA),
        }));
}

fn add_delay(line: LogLine, seen: &mut Observation) -> Option<()> {
    let (atom, during) = (
        line.field(LogLine::ATOM),
        line.field(LogLine::DURING).to_owned(),
    );
    match atom.split_once('@') {
        None => drop(seen.delays.threaded.insert(during)),
        Some((what @ ("sleep" | "timeout"), rest)) => {
            let (site, millis) = rest.split_once("#1=")?;
            seen.delays.waits.push(SpentWait {
                during,
                is_sleep: what == "sleep",
                millis: millis.parse().ok()?,
                site: site.to_owned(),
            });
        }
        Some(_) => seen.delays.late.push(LateCall {
            during,
            delay: atom.parse().ok()?,
            site: line.field(LogLine::EXTRA).to_owned(),
            stack: line.list(LogLine::STACK),
        }),
    }
    Some(())
}

fn state_use(line: LogLine) -> StateUse {
    let (first, owner) = line
        .field(LogLine::ATOM)
        .split_once('=')
        .unwrap_or_default();
    StateUse {
        scope: TestName(line.field(LogLine::DURING).to_owned()),
        state: line.field(LogLine::SUBJECT).to_owned(),
        owner: match owner {
            "project" => Owner::Project,
            "library" => Owner::Library,
            _ => Owner::Jdk,
        },
        overwrites: first == "overwrites",
        change: line.list(LogLine::STOCK).pop().map(|before| Change {
            digest: line.field(LogLine::EXTRA).to_owned(),
            path: line.field(LogLine::EXTRA + 1).to_owned(),
            before,
            after: line.list(LogLine::VARIED).concat(),
            stack: line.list(LogLine::STACK),
        }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sampled_calls_are_bounded() {
        let mut seen = Observation::default();
        for (position, line) in ["c\tt\tA@f#1\tx\u{1f}y\u{1f}", "c\t\tA@f#128"]
            .iter()
            .enumerate()
        {
            add_choice(LogLine(line), position, &mut seen);
        }
        let visits = Vec::from_iter(seen.choices.values());
        assert_eq!((visits[0].most_calls, visits[0].last_in["t"]), (191, 0));
        assert_eq!(visits[0].shuffled.len(), 1);
        assert_eq!(visits[0].shuffled[0].stack, ["x", "y"]);
    }
}
