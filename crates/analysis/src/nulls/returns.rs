//! Sums a method up from the states at its returns.

use super::facts::Facts;
use super::sources::{Role, Source};
use super::summary::{Contract, NullCase, Subject};

use super::flow::Flow;

impl Flow<'_> {
    pub fn contract(&self) -> Contract {
        self.returns
            .iter()
            .fold(Contract::NEVER_RETURNS, |all, (_, facts, value)| {
                all.or(Contract {
                    on_return: facts.exported(),
                    if_true: (*facts | value.if_set).exported(),
                    if_false: (*facts | value.if_unset).exported(),
                })
            })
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
            let from_source = nulls
                .sources()
                .find_map(|index| match &self.sources[index] {
                    Source {
                        role: Role::Null,
                        op,
                        ..
                    } => Some(NullCase::always(own, self.body.line(*op))),
                    source => source.case,
                });
            let case = from_source.unwrap_or(NullCase {
                is_argument: true,
                ..NullCase::always(own, self.body.line(at))
            });
            let mut needs = Facts::NONE;
            when.set_parameters()
                .for_each(|parameter| needs |= Facts::is_set(parameter));
            when.unset_parameters()
                .for_each(|parameter| needs |= Facts::is_unset(parameter));
            let is_vague = when.meets(Facts::SOME_PARAMETER_IS_NULL) && !needs.meets(self.suspects);
            cases.push(NullCase {
                needs,
                needs_one_of: self.suspects.only_if(is_vague),
                from_handler: case.from_handler || when.meets(Facts::IN_HANDLER),
                is_doubtful: when.meets(Facts::DOUBTFUL),
                returned_by: if is_glue { case.returned_by } else { own },
                ..case
            });
        }
        cases
    }
}
