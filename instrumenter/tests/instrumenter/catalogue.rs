//! Parsing and listing the catalogue.

use crate::fixture::{RULES, one_rule};
use crate::mutate::fuzz;
use jriffle_instrumenter::Catalogue;

fn parse_error(text: &str) -> String {
    Catalogue::parse(&[("bad.toml", text)])
        .unwrap_err()
        .to_string()
}

#[test]
fn a_listing_for_one_jdk_leaves_out_what_it_lacks() {
    let catalogue = Catalogue::parse(&[("rules.toml", RULES)]).unwrap();
    let (all, modern) = (catalogue.apis(None), catalogue.apis(Some(17)));
    assert_eq!(all.len(), 1, "support entries are not APIs");
    assert_eq!(all[0].also, ["Other", "Ancient"]);
    assert_eq!(modern[0].also, ["Other"]);
    assert_eq!(modern[0].rules.len(), all[0].rules.len() - 1);
    assert_eq!(
        all[0].rules[0].hook.as_deref(),
        Some("app.Hooks#constructed")
    );
}

#[test]
fn both_ends_of_a_range_count() {
    for (range, expected) in [
        ("11", &[11][..]),
        ("11..", &[11, 21, 25]),
        ("..11", &[8, 11]),
        ("11..21", &[11, 21]),
    ] {
        let text = format!("[[api]]\nname = 'A'\nwhy = ''\nfix = ''\njdk = '{range}'");
        let catalogue = Catalogue::parse(&[("a.toml", &text)]).unwrap();
        let present: Vec<_> = [8, 11, 21, 25]
            .into_iter()
            .filter(|&jdk| !catalogue.apis(Some(jdk)).is_empty())
            .collect();
        assert_eq!(present, expected);
        assert_eq!(catalogue.apis(None)[0].jdk.to_string(), range);
    }
}

#[test]
fn a_bad_rule_is_named_with_its_file() {
    for (keys, reason) in [
        ("kind = 'before'; metod = 'm'", "unknown field `metod`"),
        ("kind = 'wrap'; method = 'm'", "unknown variant `wrap`"),
        ("kind = 'before'", "needs `method`"),
        ("kind = 'before'; method = []", "names nothing"),
        ("kind = 'before'; method = ['m', 'm']", "names m twice"),
        ("kind = 'before'; method = '*'", "only a `redirect`"),
        (
            "kind = 'before'; method = 'm(Q)V'",
            "not a method descriptor",
        ),
        (
            "kind = 'before'; method = 'm'; jdk = '21..11'",
            "not a JDK range",
        ),
        (
            "kind = 'before'; method = 'm'; call = 'a.B#c'",
            "takes no `call`",
        ),
        (
            "kind = 'before'; method = 'm'; pass = ['arg0']",
            "not a value for `pass`",
        ),
        (
            "kind = 'before'; method = 'm'; pass = ['result']",
            "only come first",
        ),
        (
            "kind = 'result'; method = 'm'; pass = ['api']",
            "must start with `result`",
        ),
        ("kind = 'around'; method = 'm'", "needs `exit`"),
        (
            "kind = 'around'; method = 'm'; exit = 'a.B#c'; pass = []",
            "takes no `pass`",
        ),
        (
            "kind = 'redirect'; method = 'm'; call = 'a.B.c'",
            "not package.Class#method",
        ),
        ("kind = 'field'; field = 'f'", "not name:descriptor"),
    ] {
        let error = parse_error(&one_rule(&format!("class = 'a.B'; hook = 'a.H#h'; {keys}")));
        assert!(
            error.starts_with("rule 1 of A in bad.toml") && error.contains(reason),
            "{error}"
        );
    }
}

#[test]
fn a_bad_entry_is_named_with_its_file() {
    let api = "[[api]]\nname = 'A'\nwhy = ''\nfix = ''\n";
    for (text, reason) in [
        (format!("{api}wy = ''"), "unknown field `wy`"),
        (format!("{api}also = ['B,C']"), "has a comma"),
        (
            format!("{api}also = [{{ name = 'B', jkd = '8' }}]"),
            "expected a name",
        ),
        (api.repeat(2), "already an API named A"),
        (api.replace("api", "support"), "unknown field `fix`"),
    ] {
        let error = parse_error(&text);
        assert!(
            error.starts_with("bad.toml") && error.contains(reason),
            "{error}"
        );
    }
}

#[test]
fn a_damaged_catalogue_never_panics() {
    fuzz(RULES.as_bytes(), 2000, |bytes| {
        Catalogue::parse(&[("rules.toml", &String::from_utf8_lossy(bytes))]).is_ok()
    });
}
