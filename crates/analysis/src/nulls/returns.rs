//! Sums a method up from the states at its returns.

use super::facts::Facts;
use super::flow::Flow;
use super::sign::Sign;
use super::solution::Phase;
use super::sources::Role;
use super::summary::{Contract, NullCase, Subject};

impl Flow<'_> {
    pub fn contract(&self) -> Contract {
        let each = self.returns.iter().map(|(_, facts, value)| Contract {
            on_return: facts.exported(),
            if_true: (*facts | value.if_set).exported(),
            if_false: (*facts | value.if_unset).exported(),
        });
        each.fold(Contract::NEVER_RETURNS, |all, more| all & more)
    }

    pub fn cases(&mut self) -> Vec<NullCase> {
        let own = Subject::Method(self.id);
        let is_glue = self.solution.is_glue(self.id);
        let mut cases = Vec::new();
        for (at, facts, value) in std::mem::take(&mut self.returns) {
            let (nulls, when) = (value.nulls.without(facts), value.if_null | facts);
            if nulls.is_empty() || when.is_impossible() {
                continue;
            }
            self.suspect(&value);
            let argument = NullCase {
                is_argument: true,
                ..NullCase::always(own, self.body.line(at), Sign::Written)
            };
            let mut from_sources = nulls.sources().filter_map(|index| self.case_of(index));
            // Beside other nulls, a written one would lose the conditions that it was found with.
            let case = match self.solution.phase {
                Phase::Written => from_sources.next().or(Some(argument)),
                _ => from_sources
                    .filter(|case| case.sign != Sign::Written)
                    .max_by_key(|case| case.sign.strength()),
            };
            let Some(case) = case else { continue };
            let needs = Facts::from_iter(when.set_parameters().map(Facts::is_set))
                | Facts::from_iter(when.unset_parameters().map(Facts::is_unset));
            let is_vague = when.meets(Facts::SOME_PARAMETER_IS_NULL) && !needs.meets(self.suspects);
            cases.push(NullCase {
                needs,
                needs_one_of: self.suspects.only_if(is_vague),
                from_handler: case.from_handler || when.meets(Facts::IN_HANDLER),
                is_doubtful: when.meets(Facts::DOUBTFUL) && case.sign.is_certain(),
                returned_by: if is_glue { case.returned_by } else { own },
                ..case
            });
        }
        cases
    }

    /// The null that a source gives to the rest of this method.
    pub fn case_of(&self, index: usize) -> Option<NullCase> {
        let source = &self.sources[index];
        if source.role == Role::Null {
            let (own, line) = (Subject::Method(self.id), self.body.line(source.op));
            return Some(NullCase::always(own, line, Sign::Written));
        }
        source.case.map(|case| {
            let is_expected =
                source.is_expected && matches!(case.sign, Sign::Field(_) | Sign::Lookup(_));
            let sign = if is_expected { Sign::Tested } else { case.sign };
            NullCase { sign, ..case }
        })
    }
}
