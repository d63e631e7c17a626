//! A rule, checked as far as is possible without a JDK.

use super::JdkRange;
use super::syntax::{self, Kind};
use crate::classes::dotted;
use derive_more::Display;
use jriffle_classlib::{Os, Release, Signature, Type};

#[derive(Debug)]
pub struct Rule {
    /// Its file, position and entry, for messages.
    pub label: String,
    pub kind: &'static str,
    /// None for `java.base`.
    pub module: Option<String>,
    /// Internal names.
    pub classes: Vec<String>,
    pub action: Action,
    pub jdk: JdkRange,
    pub os: Option<Os>,
    pub optional: bool,
}

#[derive(Debug)]
pub enum Action {
    Field { name: String, of: Type },
    Hook(Hooking),
}

#[derive(Debug)]
pub struct Hooking {
    pub methods: Vec<Selector>,
    pub glue: Glue,
    pub hook: MethodName,
    pub pass: Vec<Pass>,
}

impl Hooking {
    /// Whether the hook decides what the method returns or visits.
    pub fn chooses_order(&self) -> bool {
        matches!(self.glue, Glue::Takeover | Glue::Result)
    }
}

#[derive(Debug)]
pub enum Glue {
    Result,
    Before,
    After,
    Around { exit: MethodName },
    Takeover,
    Redirect { call: MethodName },
    Store { field: String },
    Write { field: String },
}

/// `package.Class#method`, with the class as an internal name.
#[derive(Debug, Display)]
#[display("{}#{name}", dotted(class))]
pub struct MethodName {
    pub class: String,
    pub name: String,
}

/// Which methods of a class a rule edits.
#[derive(Debug, Display)]
pub enum Selector {
    #[display("*")]
    All,
    Named(String),
    #[display("{name}{descriptor}")]
    Exact {
        name: String,
        descriptor: String,
    },
}

/// One item of `pass`.
#[derive(Debug, PartialEq)]
pub enum Pass {
    Result,
    This,
    Field(String),
    Args,
    /// Counted from 1.
    Arg(usize),
    Api,
    Apis,
    Jdk,
    Int(i32),
}

impl Rule {
    pub(super) fn new(label: String, mut raw: syntax::Rule) -> Result<Self, String> {
        let kind = raw.kind;
        let need = |key: &str, value: Option<String>| {
            value.ok_or_else(|| format!("a `{}` rule needs `{key}`", kind.name()))
        };
        let glue = match kind {
            Kind::Result => Some(Glue::Result),
            Kind::Before => Some(Glue::Before),
            Kind::After => Some(Glue::After),
            Kind::Takeover => Some(Glue::Takeover),
            Kind::Around => Some(Glue::Around {
                exit: MethodName::parse(&need("exit", raw.exit.take())?)?,
            }),
            Kind::Redirect => Some(Glue::Redirect {
                call: MethodName::parse(&need("call", raw.call.take())?)?,
            }),
            Kind::Store => Some(Glue::Store {
                field: need("field", raw.field.take())?,
            }),
            Kind::Write => Some(Glue::Write {
                field: need("field", raw.field.take())?,
            }),
            Kind::Field => None,
        };
        let action = match glue {
            Some(glue) => {
                let hook = MethodName::parse(&need("hook", raw.hook.take())?)?;
                let methods = selectors(raw.method.take(), kind)?;
                let pass = pass_list(raw.pass.take_if(|_| kind != Kind::Around), kind)?;
                Action::Hook(Hooking {
                    methods,
                    glue,
                    hook,
                    pass,
                })
            }
            None => field(&need("field", raw.field.take())?)?,
        };

        let left_over = [
            ("method", raw.method.is_some()),
            ("hook", raw.hook.is_some()),
            ("exit", raw.exit.is_some()),
            ("call", raw.call.is_some()),
            ("field", raw.field.is_some()),
            ("pass", raw.pass.is_some()),
        ];
        if let Some((key, _)) = left_over.iter().find(|(_, present)| *present) {
            return Err(format!("a `{}` rule takes no `{key}`", kind.name()));
        }
        let classes = distinct("class", raw.class.into_vec())?
            .iter()
            .map(|name| internal_name(name))
            .collect::<Result<_, _>>()?;
        let os = raw.os.map(|os| match os {
            syntax::Os::Unix => Os::Unix,
            syntax::Os::Windows => Os::Windows,
        });
        Ok(Self {
            label,
            kind: kind.name(),
            module: raw.module,
            classes,
            action,
            jdk: raw.jdk,
            os,
            optional: raw.optional,
        })
    }

    pub fn applies_to(&self, release: &Release) -> bool {
        self.jdk.contains(release.feature) && self.os.is_none_or(|os| os == release.os)
    }
}

/// A name listed twice would be hooked twice, and two reversals cancel out.
fn distinct(key: &str, names: Vec<String>) -> Result<Vec<String>, String> {
    if names.is_empty() {
        return Err(format!("`{key}` names nothing"));
    }
    match (1..names.len()).find(|&index| names[..index].contains(&names[index])) {
        Some(index) => Err(format!("`{key}` names {} twice", names[index])),
        None => Ok(names),
    }
}

fn is_identifier(text: &str) -> bool {
    !text.is_empty()
        && text
            .chars()
            .all(|c| c.is_alphanumeric() || c == '_' || c == '$')
}

fn internal_name(class: &str) -> Result<String, String> {
    if class.split('.').all(is_identifier) {
        Ok(class.replace('.', "/"))
    } else {
        Err(format!(
            "{class:?} is not a class name such as java.util.HashMap$KeySet"
        ))
    }
}

fn field(text: &str) -> Result<Action, String> {
    let (name, descriptor) = text
        .split_once(':')
        .filter(|(name, _)| is_identifier(name))
        .ok_or_else(|| format!("{text:?} is not name:descriptor"))?;
    Ok(Action::Field {
        name: name.to_owned(),
        of: Type::parse(descriptor).map_err(|reason| reason.to_string())?,
    })
}

fn selectors(names: Option<syntax::Names>, kind: Kind) -> Result<Vec<Selector>, String> {
    let names = names.ok_or_else(|| format!("a `{}` rule needs `method`", kind.name()))?;
    let selector = |text: &String| {
        let (name, descriptor) = text.split_at(text.find('(').unwrap_or(text.len()));
        if text == "*" {
            return matches!(kind, Kind::Redirect | Kind::Write)
                .then_some(Selector::All)
                .ok_or_else(|| {
                    "only a `redirect` or a `write` rule may name every method".to_owned()
                });
        }
        if !is_identifier(name) && name != "<init>" && name != "<clinit>" {
            return Err(format!("{text:?} is not a method name"));
        }
        if descriptor.is_empty() {
            return Ok(Selector::Named(name.to_owned()));
        }
        Signature::parse(descriptor).map_err(|reason| reason.to_string())?;
        Ok(Selector::Exact {
            name: name.to_owned(),
            descriptor: descriptor.to_owned(),
        })
    };
    distinct("method", names.into_vec())?
        .iter()
        .map(selector)
        .collect()
}

fn pass_list(items: Option<Vec<String>>, kind: Kind) -> Result<Vec<Pass>, String> {
    let pass = match (items, kind) {
        (Some(items), _) => items
            .iter()
            .map(|item| Pass::parse(item))
            .collect::<Result<_, _>>()?,
        (None, Kind::Result) => vec![Pass::Result, Pass::Api],
        (None, Kind::Takeover) => vec![Pass::This, Pass::Args, Pass::Api],
        (None, _) => Vec::new(),
    };
    let takes_result = kind == Kind::Result;
    if takes_result && pass.first() != Some(&Pass::Result) {
        return Err("`pass` must start with `result`".to_owned());
    }
    if pass[usize::from(takes_result)..].contains(&Pass::Result) {
        return Err("`result` can only come first, in a `result` rule".to_owned());
    }
    Ok(pass)
}

impl Pass {
    fn parse(text: &str) -> Result<Self, String> {
        let field = || {
            text.strip_prefix("this.")
                .filter(|name| is_identifier(name))
                .map(|name| Self::Field(name.to_owned()))
        };
        let arg = || {
            text.strip_prefix("arg")?
                .parse()
                .ok()
                .filter(|&number| number > 0)
                .map(Self::Arg)
        };
        let int = || text.strip_prefix("int:")?.parse().ok().map(Self::Int);
        Ok(match text {
            "result" => Self::Result,
            "this" => Self::This,
            "args" => Self::Args,
            "api" => Self::Api,
            "apis" => Self::Apis,
            "jdk" => Self::Jdk,
            _ => field()
                .or_else(arg)
                .or_else(int)
                .ok_or_else(|| format!("{text:?} is not a value for `pass`"))?,
        })
    }
}

impl MethodName {
    fn parse(text: &str) -> Result<Self, String> {
        let (class, name) = text
            .split_once('#')
            .filter(|(_, name)| is_identifier(name))
            .ok_or_else(|| format!("{text:?} is not package.Class#method"))?;
        Ok(Self {
            class: internal_name(class)?,
            name: name.to_owned(),
        })
    }
}
