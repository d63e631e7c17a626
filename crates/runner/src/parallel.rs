//! `--jobs`.

use rayon::prelude::*;

use crate::Error;

/// The results are in the order of `items`, and at most `jobs` are worked on at once.
pub fn map<T: Sync, R: Send>(
    jobs: usize,
    items: &[T],
    work: impl Fn(&T) -> Result<R, Error> + Send + Sync,
) -> Result<Vec<R>, Error> {
    let threads = jobs.min(items.len());
    let pool = (threads > 1).then(|| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .ok()
    });
    match pool.flatten() {
        Some(pool) => pool.install(|| items.par_iter().with_max_len(1).map(work).collect()),
        None => items.iter().map(work).collect(),
    }
}
