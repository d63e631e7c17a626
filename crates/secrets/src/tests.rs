use std::fs;

use super::*;

fn of(files: &[(&str, &[u8])], variables: &[(&str, &str)]) -> Secrets {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    let variables = variables
        .iter()
        .map(|&(name, value)| (name.into(), value.into()));
    Secrets::among(&[], [folder.path().into()], &variables.collect())
}

fn masked(secrets: &Secrets, text: &str) -> String {
    let mut text = text.to_owned();
    secrets.mask(&mut text);
    text
}

#[test]
fn a_secret_is_found_in_any_variable() {
    for (name, value) in [
        ("DB_PASSWORD", "Xq7/kk@9z"),
        ("DATABASE_URL", "postgres://u:Xq7%2Fkk%409z@h/db"),
        ("CACHE", "redis://:Xq7%2fkk%409z@h:6379"),
        ("DB", "jdbc:mysql://h/db?user=u&password=Xq7/kk@9z&ssl=true"),
        ("DB", "Server=h;Pwd=Xq7/kk@9z;Database=d"),
        ("DB", "jdbc:oracle:thin:scott/Xq7%2Fkk%409z@//h:1521/x"),
        (
            "SPRING_APPLICATION_JSON",
            r#"{"db": {"password": "Xq7/kk@9z"}}"#,
        ),
        ("ANY_OPTS", "-Xmx1g '-Ddb.pass=Xq7/kk@9z' -ea"),
    ] {
        let secrets = of(&[], &[(name, value)]);
        assert_eq!(masked(&secrets, "got Xq7/kk@9z."), "got ***.", "{value}");
    }
    let keys = [("STRIPE_KEY", "sk0live1abcdefghijk"), ("SORT_KEY", "name")];
    assert_eq!(
        masked(&of(&[], &keys), "sk0live1abcdefghijk name"),
        "*** name"
    );
}

#[test]
fn a_secret_is_found_in_any_file_of_the_build() {
    for (name, text) in [
        (
            "pom.xml",
            "<a><db.password>\n  k9&amp;Zq71x\n</db.password></a>",
        ),
        (
            "pom.xml",
            "<a><argLine>-ea -Ddb.token=k9&amp;Zq71x</argLine></a>",
        ),
        (
            "pom.xml",
            "<a><p><![CDATA[k9&Zq71x]]></p><DB_PASS>${p}</DB_PASS></a>",
        ),
        (
            "m/pom.xml",
            "<a><p><name>secret</name><value>k9&amp;Zq71x</value></p></a>",
        ),
        (
            "persistence.xml",
            "<p name='jdbc.password' value='k9&amp;Zq71x'/>",
        ),
        (".mvn/maven.config", "-B\n-T2 -Ddb.password=k9&Zq71x"),
        ("gradle.properties", "repoPassword : k9&\\\n   Zq71x"),
        (
            "build.gradle",
            "test { systemProperty 'db.password', 'k9&Zq71x' }",
        ),
        (
            "build.gradle",
            "password = findProperty('repo.pw') ?: 'k9&Zq71x'",
        ),
        (
            "build.gradle.kts",
            r#"environment(mapOf("API_TOKEN" to "k9&Zq71x"))"#,
        ),
        ("build.gradle.kts", r#"val dbPassword: String = "k9&Zq71x""#),
        (
            "src/application.properties",
            "db.password=${UNSET:k9&Zq71x}",
        ),
        ("src/application.properties", "db.password=\"k9&Zq71x\""),
        ("src/application.properties", "db.password=${ODD_NAME}"),
        (
            "src/application.yml",
            "v: @v@\napi:\n  key: k9&Zq71x # ours",
        ),
        (
            "src/application.yaml",
            "db: {user: u, password: 'k9&Zq71x'}",
        ),
        ("src/application.yml", "secret: >-\n  k9&Zq71x\nother: 1"),
        (".env.local", "export DB_PASSWORD=\"k9&Zq71x\""),
        ("ci.sh", "mvn test '-Ddb.password=k9&Zq71x'"),
    ] {
        let windows = format!("\u{feff}{}\r\n", text.replace('\n', "\r\n"));
        let wide = Vec::from_iter(windows.encode_utf16().flat_map(u16::to_le_bytes));
        for bytes in [text.as_bytes(), windows.as_bytes(), &wide] {
            let secrets = of(&[(name, bytes)], &[("ODD_NAME", "k9&Zq71x")]);
            assert_eq!(masked(&secrets, "is k9&Zq71x!"), "is ***!", "{text}");
        }
    }
    for bytes in [
        &b"pass=gr\xfcn77"[..],
        b"pass=gr\\u00fcn77",
        "pass=grün77".as_bytes(),
    ] {
        assert_eq!(
            masked(&of(&[("a.properties", bytes)], &[]), "grün77"),
            "***"
        );
    }
}

#[test]
fn a_secret_is_masked_in_any_encoding_and_in_part() {
    let secrets = of(&[], &[("TOKEN", "a<b \"c\"=é&0123456789")]);
    for (text, expected) in [
        ("?t=a%3Cb+%22c%22%3D%C3%A9%260123456789&x", "?t=***&x"),
        ("a&lt;b &quot;c&#34;=&#xe9;&amp;0123456789</t>", "***</t>"),
        (r#"["a\u003cb \"c\"\u003dé\u00260123456789"]"#, r#"["***"]"#),
        ("[x, a<b \"c...]", "[x, ***]"),
        ("expected:<...3456789 [a, b]>", "expected:<*** [a, b]>"),
        ("<...&0123[4]56789>", "<***>"),
        ("...é&0123...", "...***..."),
        (
            "Basic dTphPGIgImMiPcOpJjAxMjM0NTY3ODk=",
            "Basic dTph***ODk=",
        ),
        (
            "mysql://u:other@h and jdbc:h2:x;PASSWORD=own",
            "mysql://u:***@h and jdbc:h2:x;PASSWORD=***",
        ),
    ] {
        assert_eq!(masked(&secrets, text), expected);
    }
    let key = of(
        &[],
        &[("PRIVATE_KEY", "-----BEGIN-----\nMIIEvQ01\nIBADAN02\n")],
    );
    assert_eq!(masked(&key, "IBADAN02"), "***");
}

#[test]
fn dummies_and_labels_mangle_nothing() {
    let settings = "a.password=test\nb.password=sa\nc.password=petclinic\nd.password=swordfish\n\
        password.length=1000\ne.password=${X}\nf.password=4711";
    let files = [
        ("src/application.properties", settings.as_bytes()),
        ("src/petclinic/A.java", b""),
        ("src/messages_de.properties", b"login.password=Kennwort"),
    ];
    let secrets = of(&files, &[]);
    for harmless in [
        "src/test/java: test of sa failed in petclinic",
        "expected: <Kennwort> but was: <1000>, ${X}, 147112",
        "\tat a.swordfish.B.c(B.java:4711)",
        "swordfishes at http://localhost:8080/@me",
    ] {
        assert_eq!(masked(&secrets, harmless), harmless);
    }
    assert_eq!(
        masked(
            &secrets,
            "{user=sa, password=sa} \"pwd\": \"test\" swordfish 4711"
        ),
        "{user=sa, password=***} \"pwd\": \"***\" *** ***"
    );
    let mut row = "test, http://u:p@h, swordfish".to_owned();
    secrets.mask_name(&mut row);
    assert_eq!(row, "test, http://u:p@h, ***");
}

#[test]
fn a_source_line_hides_the_secret_that_it_sets() {
    let mut line =
        r#"env.getOrDefault("DB_PASSWORD", "k9Zq71xx") + map.put("token", "a");"#.to_owned();
    of(&[], &[]).mask_source(&mut line);
    assert_eq!(
        line,
        r#"env.getOrDefault("DB_PASSWORD", "***") + map.put("token", "a");"#
    );
}

#[test]
fn a_record_with_a_secret_is_recognized() {
    let secrets = of(
        &[("a.properties", b"password=test")],
        &[("TOKEN", "hunter2")],
    );
    let holds = |json: &str| secrets.may_be_in(&serde_json::from_str(json).unwrap());
    assert!(holds(
        r#"[{"properties": {"db.password": "from the POM"}}]"#
    ));
    assert!(holds(r#"{"environment": {"ARGS": "x hunter2"}}"#));
    assert!(holds(r#"{"arguments": ["-DapiKey=k"]}"#));
    assert!(!holds(
        r#"{"environment": {"PWD": "/a/test"}, "name": "PasswordTest"}"#
    ));
}
