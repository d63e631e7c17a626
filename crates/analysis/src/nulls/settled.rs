//! What a method has done earlier, that rules out a call's null.

use super::flow::Flow;
use super::member::CalleeId;
use super::ops::{Name, Op, field_bit, spell};
use super::sources::{Role, Source, asks_for_size, guards, prepares_lookup};
use super::state::{State, Value};

/// A check of one such call says nothing of the next.
const CONSUMING_VERBS: [&str; 7] = ["read", "poll", "next", "take", "pop", "remove", "receive"];

impl Flow<'_> {
    /// Whether this method makes such an object, with arguments that may set any field.
    pub fn fills(&self, class: Name) -> bool {
        let text = |name| self.solution.program.text(name);
        self.body.calls().any(|(_, member)| {
            let callee = self.class.member(member);
            let (name, descriptor) = callee.selector;
            callee.owner == class && text(name) == "<init>" && text(descriptor) != "()V"
        })
    }

    /// Whether the receiver is `this`, and an earlier op tests or sets that field itself.
    pub fn has_seen_to(&self, name: Name, receiver: &Value, at: usize) -> bool {
        let sees_to = |earlier: usize| match self.body.ops[earlier..at] {
            [Op::Null, Op::Put { .. }, ..] => false,
            [
                Op::Load { slot: 0, .. },
                Op::Get { field, .. },
                Op::Test { .. },
                ..,
            ]
            | [_, Op::Put { field, .. }, ..] => self.class.member(field).selector.0 == name,
            _ => false,
        };
        receiver.slot() == Some(0) && (0..at).any(sees_to)
    }

    /// Whether the container is a field, which an earlier call such as `hasNext()` reads.
    pub fn has_asked_about(&self, container: &Value, at: usize) -> bool {
        let solution = self.solution;
        let Some(field) = container.field() else {
            return false;
        };
        let bit = field_bit(solution.text(self.class.member(field).selector.0));
        let mut earlier = self.body.calls().take_while(|&(op, _)| op < at);
        earlier.any(|(_, member)| {
            let callee = solution.callee(solution.callee_id(self.id, member));
            callee.member.owner == self.class.name
                && callee.reads & bit != 0
                && solution.text(callee.member.selector.1).ends_with(")Z")
        })
    }

    /// Whether an earlier call on this path has shown that this one gives no null.
    pub fn is_settled(
        &self,
        index: usize,
        id: CalleeId,
        arguments: &[Value],
        state: &State,
    ) -> bool {
        let callee = self.solution.callee(id);
        let this = &self.sources[index];
        let name = self.solution.program.text(callee.member.selector.0);
        let cases = &self.solution.callee_cases[id as usize];
        // `getNextEntry` moves on, and `getNextSibling` does not.
        let moves_on =
            name.starts_with("getNext") && (callee.targets.is_empty() || callee.writes != 0);
        let repeats = !(moves_on || CONSUMING_VERBS.iter().any(|verb| name.starts_with(verb)))
            || cases.iter().any(|case| self.solution.is_getter(case));
        let settles = |earlier: &Source| match earlier.role {
            Role::Call(_) => repeats && earlier.spelling == this.spelling,
            Role::Guard(guard) => {
                let is_asked = |value: &Value| value.spelling == earlier.receiver;
                asks_for_size(self.solution, guard) && arguments.iter().any(is_asked)
                    || earlier.receiver == this.receiver && guards(self.solution, guard, id)
            }
            Role::Null => false,
        };
        let mut excepted = callee
            .known
            .returns_null
            .iter()
            .flat_map(|api| &api.except_for);
        // A `put` on any earlier path counts: it is mostly there for the paths that need it.
        let prepares = |earlier: &Source| match earlier.role {
            Role::Call(first) | Role::Guard(first) => {
                earlier.receiver == this.receiver && prepares_lookup(self.solution, first, id)
            }
            Role::Null => false,
        };
        let is_key =
            |key: &String| arguments.first().map(|it| it.spelling) == Some(spell(key.as_str()));
        let before = || self.sources[..index].iter();
        let mut known = state.facts.sources().filter(|&earlier| earlier != index);
        excepted.any(is_key)
            || before().any(prepares)
            || repeats && before().any(|earlier| self.was_filled_in(earlier, this))
            || known.any(|earlier| self.sources.get(earlier).is_some_and(settles))
    }

    /// `if (find(key) == null) add(key)`, and then `find(key)` again.
    fn was_filled_in(&self, earlier: &Source, this: &Source) -> bool {
        let owner = |at: usize| match self.body.ops[at] {
            Op::Call { member } => Some(self.class.member(member).owner),
            _ => None,
        };
        earlier.spelling == this.spelling
            && matches!(
                self.body.ops.get(earlier.op + 1),
                Some(Op::Test {
                    jumps_if_true: true,
                    ..
                })
            )
            && (earlier.op + 1..this.op).any(|at| owner(at) == owner(this.op))
    }
}
