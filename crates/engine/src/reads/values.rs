//! The values of reads, as people write them.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use chrono::{DateTime, SecondsFormat};
use jriffle_model::EntropyKind;

use crate::read::Read;

/// `value` is what `read`, or its twin in another run, recorded.
pub fn shown(read: &Read, value: &str) -> String {
    let readable = match (read.place.kind, read.place.source.as_str()) {
        (EntropyKind::Time, "System.nanoTime") => None,
        (EntropyKind::Time, _) => instant(value),
        (_, "UUID.randomUUID") => uuid(value),
        _ => None,
    };
    readable.unwrap_or_else(|| value.to_owned())
}

fn instant(value: &str) -> Option<String> {
    let time = match value.split_once(" s ") {
        Some((seconds, nanos)) => {
            DateTime::from_timestamp(seconds.parse().ok()?, nanos.parse().ok()?)
        }
        None => DateTime::from_timestamp_millis(value.parse().ok()?),
    };
    Some(time?.to_rfc3339_opts(SecondsFormat::AutoSi, true))
}

fn uuid(value: &str) -> Option<String> {
    let drawn = BASE64_STANDARD.decode(value).ok()?.try_into().ok()?;
    Some(
        uuid::Builder::from_random_bytes(drawn)
            .into_uuid()
            .to_string(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn instants_and_uuids_are_written_as_java_prints_them() {
        assert_eq!(instant("86400001").unwrap(), "1970-01-02T00:00:00.001Z");
        assert_eq!(instant("60 s 5000").unwrap(), "1970-01-01T00:01:00.000005Z");
        assert_eq!(
            uuid("/////////////////////w==").unwrap(),
            "ffffffff-ffff-4fff-bfff-ffffffffffff"
        );
    }
}
