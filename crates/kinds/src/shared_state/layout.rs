//! The orders that a test framework could choose.
//!
//! Tests are the leaves of a tree of JVMs, suites and classes. An order gives each node a rank among its siblings,
//! so the tests of a node always stay together.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use jriffle_model::TestId;
use rand::Rng;

use jriffle_engine::Suite;

#[derive(Clone, Copy, PartialEq)]
enum Freedom {
    Free,
    /// No framework moves it: a JVM, or a class's own methods beside its nested classes.
    Given,
    /// Its author has put it in its place, so it may rely on its earlier siblings.
    Declared,
}

pub struct Layout<'a> {
    suite: &'a Suite<'a>,
    /// For each method, its nodes from the top. Nodes are numbered in the stock run's order.
    paths: Vec<Vec<usize>>,
    nodes: Vec<Freedom>,
    /// For each node, its methods.
    members: Vec<Vec<usize>>,
}

/// One for each node.
#[derive(Clone)]
pub struct Ranks(Vec<f64>);

impl<'a> Layout<'a> {
    pub fn of(suite: &'a Suite<'a>) -> Self {
        let ordered = suite.methods.iter().filter(|method| method.is_ordered);
        let ordered = HashSet::<_>::from_iter(ordered.map(|method| method.id.name.class()));
        let (mut nodes, mut numbers, mut paths) = (Vec::new(), HashMap::new(), Vec::new());
        for method in &suite.methods {
            let class = method.id.name.class();
            let root = method.root.as_deref().unwrap_or(class);
            let inner = if ordered.contains(class) {
                Freedom::Declared
            } else {
                Freedom::Free
            };
            let mut levels = vec![("", Freedom::Given), (root, Freedom::Free)];
            match class
                .strip_prefix(root)
                .filter(|rest| rest.is_empty() || rest.starts_with('$'))
            {
                Some(nested) => {
                    let names = nested.split('$').skip(1);
                    levels.extend(names.flat_map(|name| [("$", Freedom::Given), (name, inner)]));
                }
                None => levels.push((class, Freedom::Declared)),
            }
            levels.extend([("#", Freedom::Given), (&method.id.name.0, inner)]);
            let mut path = Vec::new();
            for (name, freedom) in levels {
                let key = (method.jvm, path.last().copied(), name);
                path.push(*numbers.entry(key).or_insert_with(|| {
                    nodes.push(freedom);
                    nodes.len() - 1
                }));
            }
            paths.push(path);
        }
        let mut members = vec![Vec::new(); nodes.len()];
        for (method, path) in paths.iter().enumerate() {
            path.iter().for_each(|&node| members[node].push(method));
        }
        Self {
            suite,
            paths,
            nodes,
            members,
        }
    }

    fn ranks(&self, mut of_free: impl FnMut(f64) -> f64) -> Ranks {
        let ranks = self.nodes.iter().enumerate().map(|(node, freedom)| {
            let stock = node as f64 / self.nodes.len() as f64;
            if *freedom == Freedom::Free {
                of_free(stock)
            } else {
                stock
            }
        });
        Ranks(ranks.collect())
    }

    pub fn backwards(&self) -> Ranks {
        self.ranks(|stock| 1.0 - stock)
    }

    pub fn random(&self, random: &mut impl Rng) -> Ranks {
        self.ranks(|_| random.random())
    }

    /// Positions in the stock run, in the order to run them.
    pub fn order(&self, Ranks(ranks): &Ranks) -> Vec<usize> {
        let mut order = Vec::from_iter(0..self.paths.len());
        order.sort_by(|&a, &b| match self.parting(a, b) {
            Some(level) => {
                let [a, b] = [a, b].map(|method| self.paths[method][level]);
                ranks[a].total_cmp(&ranks[b]).then(a.cmp(&b))
            }
            None => std::cmp::Ordering::Equal,
        });
        order
    }

    /// The first level at which two methods are in different nodes.
    fn parting(&self, a: usize, b: usize) -> Option<usize> {
        self.paths[a]
            .iter()
            .zip(&self.paths[b])
            .position(|(a, b)| a != b)
    }

    /// Moves `first` as close before `second` as the tree allows. With no `first`, `second` goes to the front.
    pub fn bring_together(&self, Ranks(ranks): &mut Ranks, first: Option<usize>, second: usize) {
        let (least, most) = ranks
            .iter()
            .fold((0.0_f64, 1.0_f64), |(least, most), &rank| {
                (least.min(rank), most.max(rank))
            });
        let level = first
            .and_then(|first| self.parting(first, second))
            .unwrap_or(0);
        let just_before = ranks[self.paths[second][level]].next_down();
        let mut set = |nodes: &[usize], rank: f64| {
            let free = nodes
                .iter()
                .filter(|&&node| self.nodes[node] == Freedom::Free);
            free.for_each(|&node| ranks[node] = rank);
        };
        set(&self.paths[second][level + 1..], least - 1.0);
        if let Some(first) = first {
            set(&self.paths[first][level..=level], just_before);
            set(&self.paths[first][level + 1..], most + 1.0);
        }
    }

    pub fn methods(&self, positions: impl IntoIterator<Item = usize>) -> Vec<TestId> {
        positions
            .into_iter()
            .map(|at| self.suite.methods[at].id.clone())
            .collect()
    }

    /// The methods of `tests`, each after those that are declared to come before it. Some may repeat.
    pub fn with_prerequisites(&self, tests: &[TestId]) -> Vec<TestId> {
        // For a node, how many of its methods are in.
        let (mut taken, mut positions) = (HashMap::<usize, usize>::new(), Vec::new());
        for test in tests {
            let own = self.suite.positions_of(test);
            let path = own.first().map_or(&[][..], |&at| &self.paths[at]);
            for (&parent, &node) in path.iter().tuple_windows() {
                if self.nodes[node] == Freedom::Declared {
                    let siblings = &self.members[parent];
                    let end = siblings.partition_point(|&it| it < self.members[node][0]);
                    let start = taken.entry(parent).or_default();
                    positions.extend(siblings.get(*start..end).unwrap_or_default());
                    *start = end.max(*start);
                }
            }
            positions.extend(own);
        }
        self.methods(positions)
    }

    /// What is repeated with a method: itself, or its whole class if that declares the order of its methods.
    pub fn block_of(&self, method: usize) -> &[usize] {
        let path = &self.paths[method];
        &self.members[path[path.len() - 1 - usize::from(self.is_declared(method))]]
    }

    /// Sorts methods as the stock run had them, but with the tests of each node together.
    pub fn sort(&self, methods: &mut [usize]) {
        methods.sort_by_key(|&method| &self.paths[method]);
    }

    fn is_declared(&self, method: usize) -> bool {
        self.paths[method]
            .last()
            .is_some_and(|&node| self.nodes[node] == Freedom::Declared)
    }

    /// How many methods have a declared place in their class.
    pub fn declared(&self) -> usize {
        (0..self.paths.len())
            .filter(|&method| self.is_declared(method))
            .count()
    }
}
