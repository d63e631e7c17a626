//! Which of their proposals the findings get first.

use std::cmp::Reverse;

use jriffle_model::Finding;

use super::bench::{Attempt, Change, Proposal};

/// Patches that can be tried together, at most one for each finding. `open` has each finding's proposals, best first.
///
/// Those that edit more than one test's file come in a batch of their own, the one that the most findings ask for first.
/// They may make the others needless, and what they break must not be blamed on those.
pub fn next_batch<'a, P: Change>(open: &[(&'a Finding, &[Proposal<P>])]) -> Vec<Attempt<'a, P>> {
    // Each patch once, with its best rank and the findings that ask for it.
    let mut wishes = Vec::<(usize, &Proposal<P>, Vec<&Finding>)>::new();
    for (finding, own) in open {
        for (rank, proposal) in own.iter().enumerate() {
            match wishes.iter_mut().find(|it| it.1.patch == proposal.patch) {
                Some(wish) => {
                    wish.0 = rank.min(wish.0);
                    wish.1 = if proposal.is_local { wish.1 } else { proposal };
                    wish.2.push(finding);
                }
                None => wishes.push((rank, proposal, vec![finding])),
            }
        }
    }
    wishes.retain(|(rank, it, asking)| {
        *rank == 0 || (asking.len() > 1 && !it.is_local && !it.is_last_resort)
    });
    if wishes.iter().any(|(_, it, _)| !it.is_local) {
        wishes.retain(|(_, it, _)| !it.is_local);
    }
    wishes.sort_by_key(|(rank, it, asking)| (Reverse(asking.len()), *rank, it.patch.size()));
    let (mut batch, mut all) = (Vec::<Attempt<P>>::new(), P::default());
    for (_, proposal, findings) in wishes {
        let is_served = |it: &&Finding| batch.iter().any(|other| other.findings.contains(it));
        if !findings.iter().any(is_served)
            && let Some(more) = all.with(&proposal.patch)
        {
            all = more;
            let proposal = proposal.clone();
            batch.push(Attempt { proposal, findings });
        }
    }
    batch
}
