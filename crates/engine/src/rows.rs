//! Gives each case of a parameterized test the name that it had in the stock run, wherever it now stands.

use std::collections::{HashMap, VecDeque};

use itertools::Itertools;
use jriffle_model::TestId;

use crate::observation::{Observation, Step};

/// The stock run's cases, by method.
pub type Cases = HashMap<TestId, Vec<Step>>;

/// Two cases with equal signs may be the same.
type Sign<'a> = &'a dyn Fn(&Step) -> Option<String>;

pub fn cases_of(stock: &Observation) -> Cases {
    let cases = stock.steps().filter(|step| is_case(step)).cloned();
    cases.into_group_map_by(|step| step.test.method())
}

fn is_case(step: &Step) -> bool {
    step.test.name.method() != step.test.name.0
}

/// Renames the cases among one JVM's steps. Afterwards a step has a `row` only if that identifies it in both runs.
pub fn align(stock: &Cases, steps: &mut [Step]) {
    let cases = steps.iter_mut().filter(|step| is_case(step));
    for (method, cases) in cases.into_group_map_by(|step| step.test.method()) {
        align_method(stock.get(&method).map_or(&[], Vec::as_slice), cases);
    }
}

fn align_method(stock: &[Step], mut cases: Vec<&mut Step>) {
    let rows = stock.iter().filter_map(|case| case.row.clone()).counts();
    // From the surest sign to the weakest: its arguments, a failure that the stock run had too, its place.
    let sole_row = |case: &Step| case.row.clone().filter(|row| rows.get(row) == Some(&1));
    let failure = |case: &Step, with_message: bool| {
        let failure = case.ending.failure()?;
        let message = if with_message { &*failure.message } else { "" };
        Some([&*failure.exception, &failure.place, message].join(" "))
    };
    let signs: [Sign; 7] = [
        &sole_row,
        &|case| failure(case, true),
        &|case| failure(case, false),
        &|case| Some(format!("{} {}", case.test.name, case.row.as_ref()?)),
        &|case| case.row.clone(),
        &|case| Some(case.test.name.0.clone()),
        &|_| Some(String::new()),
    ];
    let mut partners: Vec<Option<&Step>> = vec![None; cases.len()];
    let mut taken = vec![false; stock.len()];
    for sign in signs {
        let mut free: HashMap<String, VecDeque<usize>> = HashMap::new();
        for (at, known) in stock.iter().enumerate().filter(|(at, _)| !taken[*at]) {
            if let Some(sign) = sign(known) {
                free.entry(sign).or_default().push_back(at);
            }
        }
        for (case, partner) in cases.iter().zip(&mut partners) {
            if partner.is_none()
                && let Some(at) = sign(case).and_then(|sign| free.get_mut(&sign)?.pop_front())
            {
                taken[at] = true;
                *partner = Some(&stock[at]);
            }
        }
    }
    // More cases than the stock run had: they get the names that it did not use.
    let is_new = |test: &TestId| {
        stock
            .binary_search_by(|known| known.test.cmp(test))
            .is_err()
    };
    let names = cases.iter().map(|case| case.test.clone());
    let mut spare = Vec::from_iter(names.filter(is_new)).into_iter();
    for (case, partner) in cases.iter_mut().zip(partners) {
        let same_row = partner.filter(|known| known.row.is_some() && known.row == case.row);
        let is_sole = |row: &String| same_row.is_some() && rows[row] == 1;
        case.row = case.row.take().filter(is_sole);
        let name = partner.map(|known| known.test.clone());
        if let Some(test) = name.or_else(|| spare.next())
            && test != case.test
        {
            case.moved_to = Some(std::mem::replace(&mut case.test, test).name);
            if let Some(known) = same_row {
                case.display.clone_from(&known.display);
            }
        }
    }
}
