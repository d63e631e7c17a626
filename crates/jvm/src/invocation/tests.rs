use jriffle_engine::{Atom, Scenario, Variation};

use super::*;

fn invocation(line: &str) -> Invocation {
    Invocation {
        arguments: line.split(' ').map(OsString::from).collect(),
        ..Invocation::default()
    }
}

/// The shuffled arguments as one line, with `+` between paths.
fn shuffled(feature: u16, invocation: &Invocation, plan: &Plan) -> String {
    let shuffled = invocation
        .shuffled(feature, Path::new("boot.jar"), plan, None)
        .unwrap();
    let line = shuffled
        .arguments
        .join(OsStr::new(" "))
        .into_string()
        .unwrap();
    line.replace("/p:", "/p=").replace(PATH_SEPARATOR, "+")
}

fn plain(feature: u16, line: &str) -> String {
    shuffled(feature, &invocation(line), &Plan::default())
}

#[test]
fn both_spellings_of_a_patch_are_merged() {
    for patch in [
        "--patch-module java.base=own",
        "--patch-module=java.base=own",
    ] {
        assert_eq!(
            plain(17, &format!("-cp lib {patch} --patch-module app=more Main")),
            "--patch-module=java.base=boot.jar+own -cp lib --patch-module app=more Main"
        );
    }
}

#[test]
fn the_arguments_of_the_program_are_left_alone() {
    for program in [
        "Main",
        "-jar app.jar",
        "-m app/Main",
        "--module=app/Main",
        "--source 17 Main",
    ] {
        let line = format!("{program} --patch-module java.base=own");
        assert_eq!(
            plain(17, &line),
            format!("--patch-module=java.base=boot.jar {line}")
        );
    }
}

#[test]
fn jdk_8_prefixes_keep_their_precedence_and_follow_a_reset() {
    assert_eq!(
        plain(8, "-Xbootclasspath/p:a -Xbootclasspath/p:b Main"),
        "-Xbootclasspath/p=boot.jar+b+a Main"
    );
    let line = plain(8, "-Xbootclasspath:rt Main -Xbootclasspath:not");
    assert!(
        line.contains("rt -Xbootclasspath/p=boot.jar Main"),
        "{line}"
    );
}

#[test]
fn only_an_argument_file_with_a_patch_is_inlined() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("plain"), "-ea -cp").unwrap();
    std::fs::write(
        folder.path().join("patch"),
        "@lib --patch-module\n'java.base=own' Main @x",
    )
    .unwrap();
    let within = |line| {
        let folder = Some(folder.path().to_owned());
        shuffled(
            17,
            &Invocation {
                folder,
                ..invocation(line)
            },
            &Plan::default(),
        )
    };
    assert_eq!(
        within("@plain @patch @patch"),
        "--patch-module=java.base=boot.jar+own @plain @@lib Main @x @patch"
    );
    for line in [
        "--disable-@files -cp @patch Main",
        "-cp @@patch Main",
        "@absent Main",
    ] {
        assert_eq!(
            within(line),
            format!("--patch-module=java.base=boot.jar {line}")
        );
    }
}

#[test]
fn a_patch_moves_out_of_a_variable() {
    let mut before = invocation("Main");
    before.variables.insert(
        "JDK_JAVA_OPTIONS",
        "'-Da=b c' --patch-module java.base=own".into(),
    );
    before.variables.insert("_JAVA_OPTIONS", "-ea".into());
    let after = before
        .shuffled(17, Path::new("boot.jar"), &Plan::default(), None)
        .unwrap();
    assert_eq!(after.variables["JDK_JAVA_OPTIONS"], "\"-Da=b c\"");
    assert_eq!(after.variables["_JAVA_OPTIONS"], "-ea");
    assert_eq!(
        shuffled(17, &before, &Plan::default()),
        "--patch-module=java.base=boot.jar+own Main"
    );
}

#[test]
fn our_properties_replace_those_of_the_command() {
    let command = invocation("-Djriffle.plan=a:b -Duser.timezone=UTC -Djriffle.exclude=a Main");
    let zone = [Atom::setting("zone", "Asia/Tokyo")];
    let variation = Variation::set("environment-1".parse().unwrap(), &zone);
    let mut plan = Plan::of(
        &Scenario {
            variation,
            ..Scenario::default()
        },
        &Default::default(),
    );
    plan.entries.push("k:a=b;c".to_owned());
    assert_eq!(
        shuffled(17, &command, &plan),
        "--patch-module=java.base=boot.jar -Djriffle.plan=environment:id=environment-1;environment:zone=Asia/Tokyo;k:a=b;;c \
         -Duser.timezone=Asia/Tokyo -Djriffle.exclude=a Main"
            .replace(PATH_SEPARATOR, "+")
    );
}

#[test]
fn a_boot_jar_that_the_jvm_would_not_find_is_refused() {
    let jar = PathBuf::from(format!("a{PATH_SEPARATOR}b/boot.jar"));
    let result = invocation("Main").shuffled(17, &jar, &Plan::default(), None);
    assert!(matches!(result, Err(Error::SeparatorInPath(_))));
}
