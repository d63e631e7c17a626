//! The results folder.

use super::*;

fn all_passed() -> Value {
    let mut results = without_findings();
    for execution in list(&mut results["executions"]) {
        execution["failed"] = json!([]);
    }
    results
}

#[test]
fn failures_are_listed_and_leftovers_removed() {
    let place = Place::with(&sample());
    place.jriffle("report").exits(1);
    assert_eq!(place.read(".jriffle/.gitignore"), "*\n");
    assert_eq!(
        place.read(".jriffle/reverse-1/failures"),
        "shop.DbTest#connects\nshop.JsonTest#fields[2]\nshop.JsonTest#resets\n"
    );
    place.write(".jriffle/reverse-1/notes", "mine");
    place.write("later/report.json", all_passed().to_string());
    place.jriffle("report later").exits(0);
    assert!(!place.path(".jriffle/reverse-1/failures").exists());
    assert!(!place.path(".jriffle/stable-2359561649").exists());
    assert_eq!(place.read(".jriffle/reverse-1/notes"), "mine");
}

#[test]
fn a_shared_folder_keeps_the_users_files() {
    let place = Place::with(&sample());
    let mine = ["logs/app.log", "stable-7/failures", "junit.xml"];
    mine.iter().for_each(|file| place.write(file, "mine"));
    for arguments in ["report --out . .jriffle", "test --out ."] {
        place.refuses(arguments, "junit.xml is in the way");
    }
    assert_eq!(place.read("junit.xml"), "mine");

    fs::remove_file(place.path("junit.xml")).unwrap();
    place.jriffle("report --out . .jriffle").exits(1);
    assert!(place.path("reverse-1/failures").exists());
    // There is no build here, but the earlier results must not pass for this run's.
    place.jriffle("test --out .").exits(2);
    for gone in ["report.json", "report.html", "reverse-1", ".gitignore"] {
        assert!(!place.path(gone).exists(), "{gone}");
    }
    assert_eq!([place.read(mine[0]), place.read(mine[1])], ["mine"; 2]);
}

#[test]
fn an_edited_ledger_removes_nothing_outside_the_folder() {
    let place = Place::with(&sample());
    place.write("failures", "mine");
    let ledger = format!("../failures\n{}\n", place.path("failures").display());
    place.write(".jriffle/jriffle.files", ledger);
    place.jriffle("report").exits(1);
    assert_eq!(place.read("failures"), "mine");
}

#[cfg(unix)]
#[test]
fn a_second_run_in_one_folder_is_refused() {
    let place = Place::empty();
    // The first run's build starts the second, so the two are sure to overlap.
    let second = [
        "\"$0\" test 2> second; echo $? >> second",
        env!("CARGO_BIN_EXE_jriffle"),
    ];
    place.jriffle("test -- sh -c").args(second).exits(2);
    assert_has(
        &place.read("second"),
        "another jriffle is using the results folder .jriffle",
    );
    assert!(place.read("second").ends_with("\n2\n"));

    let logs = || fs::read_dir(place.path(".jriffle/logs")).map_or(0, Iterator::count);
    assert_ne!(logs(), 0);
    place.write("other/report.json", sample().to_string());
    place.jriffle("report other").exits(1);
    assert_eq!(logs(), 0);
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_last_good_results() {
    let place = Place::with(&sample());
    place.jriffle("report").exits(1);
    let files = || {
        let entries = walkdir::WalkDir::new(place.path(".jriffle")).sort_by_file_name();
        let paths = entries.into_iter().map(|entry| entry.unwrap().into_path());
        Vec::from_iter(paths.map(|path| (fs::read_to_string(&path).ok(), path)))
    };
    let before = files();
    place.write("later/report.json", all_passed().to_string());
    // With a limit on file size, a write fails half-way as it does on a full disk.
    let script = "trap '' XFSZ; ulimit -f 1; exec \"$0\" report later";
    let finished = Command::new("sh")
        .args(["-c", script, env!("CARGO_BIN_EXE_jriffle")])
        .current_dir(place.path("."))
        .exits(2);
    assert_has(&finished.stderr, "cannot write .jriffle/report.json");
    assert_has(&finished.stdout, "jriffle SUMMARY:");
    assert_eq!(files(), before);
}
