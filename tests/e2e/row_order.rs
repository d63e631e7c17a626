//! The kind `row-order`, on embedded databases and on a real PostgreSQL server.

use std::fs;
use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::process::{Child, Command, Stdio};

use crate::report::assert_has;
use crate::support::project::{Project, finding, verdicts};
use crate::support::{Run, class_path, compile, jdks, jriffle, maven_jar};

struct Postgresql {
    script: Child,
    url: String,
}

impl Postgresql {
    fn start() -> Self {
        let free = TcpListener::bind("127.0.0.1:0").unwrap().local_addr();
        let port = free.unwrap().port();
        let mut script = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/postgresql"));
        script
            .arg(port.to_string())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let mut server = Self {
            script: script.spawn().unwrap(),
            url: format!("jdbc:postgresql://127.0.0.1:{port}/postgres?user=test"),
        };
        let mut said = BufReader::new(server.script.stdout.take().unwrap()).lines();
        assert_eq!(said.next().transpose().unwrap().as_deref(), Some("ready"));
        server
    }
}

impl Drop for Postgresql {
    fn drop(&mut self) {
        // This closes the script's stdin first.
        let _ = self.script.wait();
    }
}

#[test]
fn only_open_queries_are_reordered_in_each_database_and_on_each_jdk() {
    let (server, classes) = (Postgresql::start(), compile("rows", 8, &[]));
    let drivers = [
        ("com.h2database:h2:1.4.200", "jdbc:h2:mem:a"),
        ("com.h2database:h2:2.2.224", "jdbc:h2:mem:a"),
        ("org.hsqldb:hsqldb:2.5.2", "jdbc:hsqldb:mem:a"),
        ("org.postgresql:postgresql:42.7.10", &server.url),
    ];
    for jdk in jdks() {
        for (driver, url) in drivers {
            let mut run = jriffle();
            run.args(["run", "--id", "row-order-1", "--"])
                .arg(jdk.tool("java"));
            run.arg("-cp")
                .arg(class_path(&[classes.clone(), maven_jar(driver)]));
            assert_eq!(
                run.args(["Rows", url]).succeeds().trim_end(),
                "open=321 ordered=123 inner=21 limited=21 twice=321,321 last=1 column=id",
                "{driver} on JDK {}",
                jdk.feature
            );
        }
    }
}

fn each_mapper_is_found_and_no_twin_is_blamed(url: &str) -> Project {
    let project = Project::new("rows");
    let mut test = project.jriffle(&["test", "--vary", "row-order", "--runs", "1", "--debug"]);
    let printed = test.env("PETS_URL", url).exits(1).stdout;
    let report = project.report();
    let expected = [
        ("FirstOfTwoQueries", "select name from pet where id > 0"),
        ("Hibernate", "select p1_0.name from Pet p1_0"),
        (
            "Jooq",
            "select name, row_number() over (order by id) from pet",
        ),
        ("MyBatis", "select name from pet where token <> '***'"),
    ];
    let expected = expected.map(|(name, query)| (format!("rows.RowsTest#faulty{name}"), query));
    assert_eq!(
        verdicts(&report),
        expected.clone().map(|it| it.0 + " row-order-dependent")
    );
    for (name, query) in expected {
        let cause = &finding(&report, &name)["debug"]["causes"][0];
        assert_eq!(cause["subject"], query);
        assert_has(cause["site"].as_str().unwrap(), "rows.Pets.");
    }
    assert_has(&printed, "Rows were left in their order for 1 query with");
    project
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn each_mapper_is_found_on_h2_and_is_replayed_accepted_and_verified() {
    let (project, name) = (
        each_mapper_is_found_and_no_twin_is_blamed("jdbc:h2:mem:pets"),
        "rows.RowsTest#faultyHibernate",
    );
    let report = project.report();
    project
        .paste(finding(&report, name)["debug"]["replay"].as_str().unwrap())
        .exits(1);
    project
        .jriffle(&["report", "--baseline", "accepted.txt", "--write-baseline"])
        .exits(0);
    let read = |file| fs::read_to_string(project.folder.join(file)).unwrap();
    assert_has(&read("accepted.txt"), &format!("\nrow-order {name}\n"));
    let file = "src/test/java/rows/RowsTest.java";
    project.write(
        file,
        &read(file).replace("byHibernate(\"\")", "byHibernate(\"order by id\")"),
    );
    project.jriffle(&["verify", name]).exits(0);
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn each_mapper_is_found_on_postgresql() {
    each_mapper_is_found_and_no_twin_is_blamed(&Postgresql::start().url);
}
