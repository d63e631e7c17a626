//! The runs in one SQLite file. docs/history.md has its format.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::time::Duration;

use rusqlite::{Connection, OptionalExtension, Transaction, TransactionBehavior, params};
use rustc_hash::FxHashMap;

use crate::names::Names;
use crate::{Error, Key, Run};

const VERSION: i32 = 1;
/// `jrfl`, so that another program's database is never written to.
const APPLICATION: i32 = 0x6a72_666c;
/// For another writer to end.
const PATIENCE: Duration = Duration::from_secs(120);
const SCHEMA: &str = "
    CREATE TABLE texts (id INTEGER PRIMARY KEY, text TEXT NOT NULL UNIQUE);
    CREATE TABLE runs (
        digest TEXT PRIMARY KEY, name TEXT NOT NULL, time INTEGER NOT NULL,
        tests BLOB NOT NULL, failures TEXT NOT NULL, machines TEXT NOT NULL
    );";

type Problem = Box<dyn std::error::Error>;

pub fn is_store(path: &Path) -> bool {
    let mut start = [0; 16];
    path.is_file()
        && File::open(path)
            .and_then(|mut it| it.read_exact(&mut start))
            .is_ok()
        && start == *b"SQLite format 3\0"
}

/// All of `new` are added or none, so a kill loses nothing that was stored. With none, the file stays as it is.
pub fn add_and_load(path: &Path, names: &Names, new: Vec<Run>) -> Result<Vec<Run>, Error> {
    let unusable = |problem: Problem| Error::Store {
        path: path.into(),
        problem: problem.to_string(),
    };
    if new.is_empty() && !path.exists() {
        return Err(unusable("there is no such file".into()));
    }
    if let Some(folder) = path.parent() {
        std::fs::create_dir_all(folder).map_err(|it| unusable(it.into()))?;
    }
    // Joined to a folder, a name such as `:memory:` or `file:a` is only a name.
    let mut connection =
        Connection::open(Path::new(".").join(path)).map_err(|it| unusable(it.into()))?;
    let (transaction, version) = begin(&mut connection, !new.is_empty()).map_err(unusable)?;
    if version > VERSION {
        return Err(Error::NewerStore {
            path: path.into(),
            found: version,
            known: VERSION,
        });
    }
    let runs = match (version, new.is_empty()) {
        (0, true) => Ok(Vec::new()),
        _ => add(&transaction, names, new).and_then(|()| load(&transaction, names)),
    };
    let runs = runs.map_err(unusable)?;
    transaction.commit().map_err(|it| unusable(it.into()))?;
    Ok(runs)
}

/// Also gives the version, which is 0 for an empty file that is only read.
fn begin(connection: &mut Connection, writes: bool) -> Result<(Transaction<'_>, i32), Problem> {
    connection.busy_timeout(PATIENCE)?;
    let behaviour = if writes {
        TransactionBehavior::Immediate
    } else {
        TransactionBehavior::Deferred
    };
    let transaction = connection.transaction_with_behavior(behaviour)?;
    let number = |sql: &str| transaction.query_row(sql, [], |row| row.get::<_, i32>(0));
    let is_new = number("SELECT count(*) FROM sqlite_schema")? == 0;
    if is_new && writes {
        transaction.execute_batch(&format!(
            "{SCHEMA} PRAGMA application_id = {APPLICATION}; PRAGMA user_version = {VERSION};"
        ))?;
    } else if !is_new && number("PRAGMA application_id")? != APPLICATION {
        return Err("it is a database of another program".into());
    }
    let version = number("PRAGMA user_version")?;
    Ok((transaction, version))
}

fn add(transaction: &Transaction, names: &Names, new: Vec<Run>) -> Result<(), Problem> {
    let mut ids = FxHashMap::default();
    let mut stored = |key: Key| -> Result<Key, Problem> {
        if let Some(&id) = ids.get(&key) {
            return Ok(id);
        }
        let text = [names.text(key)];
        transaction
            .prepare_cached("INSERT OR IGNORE INTO texts (text) VALUES (?)")?
            .execute(text)?;
        let id = transaction
            .prepare_cached("SELECT id FROM texts WHERE text = ?")?
            .query_row(text, |row| row.get(0))?;
        Ok(*ids.entry(key).or_insert(Key(id)))
    };
    for mut run in new {
        let known =
            transaction.query_row("SELECT 1 FROM runs WHERE digest = ?", [&run.digest], |_| {
                Ok(())
            });
        if known.optional()?.is_some() {
            continue;
        }
        let mut tests = Vec::with_capacity(4 * run.tests.len());
        for &test in &run.tests {
            tests.extend(stored(test)?.0.to_le_bytes());
        }
        for failed in &mut run.failures {
            (failed.test, failed.frames) = (stored(failed.test)?, stored(failed.frames)?);
        }
        let (failures, machines) = (
            serde_json::to_string(&run.failures)?,
            serde_json::to_string(&run.machines)?,
        );
        let row = params![run.digest, run.name, run.time, tests, failures, machines];
        transaction.execute("INSERT INTO runs VALUES (?, ?, ?, ?, ?, ?)", row)?;
    }
    Ok(())
}

fn load(transaction: &Transaction, names: &Names) -> Result<Vec<Run>, Problem> {
    let mut texts = transaction.prepare("SELECT id, text FROM texts")?;
    let keys = texts.query_map([], |row| {
        Ok((
            Key(row.get(0)?),
            names.key_of_text(row.get_ref(1)?.as_str()?),
        ))
    })?;
    let keys = keys.collect::<Result<FxHashMap<_, _>, _>>()?;
    let key = |id: Key| {
        keys.get(&id)
            .copied()
            .ok_or("a run names a test that it lacks")
    };
    let mut statement =
        transaction.prepare("SELECT digest, name, time, tests, failures, machines FROM runs")?;
    let (mut rows, mut runs) = (statement.query([])?, Vec::new());
    while let Some(row) = rows.next()? {
        let ids = row.get_ref(3)?.as_blob()?.as_chunks().0;
        let mut run = Run {
            digest: row.get(0)?,
            name: row.get(1)?,
            time: row.get(2)?,
            tests: Vec::with_capacity(ids.len()),
            skipped: Vec::new(),
            failures: serde_json::from_str(row.get_ref(4)?.as_str()?)?,
            machines: serde_json::from_str(row.get_ref(5)?.as_str()?)?,
        };
        for id in ids {
            run.tests.push(key(Key(u32::from_le_bytes(*id)))?);
        }
        for failed in &mut run.failures {
            (failed.test, failed.frames) = (key(failed.test)?, key(failed.frames)?);
        }
        runs.push(run);
    }
    Ok(runs)
}
