//! What a file's tree declares, and how to show it.

use fsm_dsl::source::{FileId, Span};
use fsm_dsl::syntax::tokens::{self, Tokens};
use fsm_dsl::syntax::tree::{Field, Item, ItemKind, Member, MemberKind, Name};

use super::{Analysis, ROOT};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Enum,
    EnumVariant,
    HostType,
    Const,
    Function,
    Interface,
    Machine,
    Test,
    Claim,
    Param,
    Variant,
    Input,
    Sensor,
    Event,
    Action,
    Field,
    Timer,
    Var,
    /// A `let` or an event's binding.
    Local,
    State,
    Choice,
    /// A keyword, or the name of something built in.
    Word,
}

/// Anything with a name, except for locals. These also make up a file's outline.
#[derive(Debug)]
pub struct Declaration {
    pub name: String,
    pub kind: Kind,
    pub name_span: Span,
    pub span: Span,
    pub children: Vec<Declaration>,
    docs: Vec<String>,
}

/// Something that a name stands for, as hover and completion show it.
#[derive(Clone, Debug)]
pub struct Description {
    pub name: String,
    pub kind: Kind,
    /// In the language itself: `input health: i32 in 0..=100`.
    pub signature: String,
    /// Markdown.
    pub docs: String,
}

impl Declaration {
    fn new(kind: Kind, name: &Name, span: Span, docs: &[String], children: Vec<Self>) -> Vec<Self> {
        // A state whose name is not typed yet may hold others.
        if name.span.range().is_empty() {
            return children;
        }
        let (name, name_span, docs) = (name.text.clone(), name.span, docs.to_vec());
        vec![Self { name, kind, name_span, span, children, docs }]
    }

    fn of_item(item: &Item) -> Vec<Self> {
        let (kind, name, children) = match &item.kind {
            ItemKind::Import(_) => return Vec::new(),
            ItemKind::Enum(it) => {
                let variants = it.variants.iter().flat_map(|(preamble, name)| {
                    Self::new(Kind::EnumVariant, name, name.span, &preamble.docs, Vec::new())
                });
                (Kind::Enum, &it.name, variants.collect())
            }
            ItemKind::HostType(it) => (Kind::HostType, &it.name, Vec::new()),
            ItemKind::Const(it) => (Kind::Const, &it.name, Vec::new()),
            ItemKind::Function(it) => (Kind::Function, &it.name, Self::of_fields(&it.fields)),
            ItemKind::Interface(it) => (Kind::Interface, &it.name, Self::of_members(&it.members)),
            ItemKind::Machine(it) => (Kind::Machine, &it.name, Self::of_members(&it.members)),
            ItemKind::Test(it) => {
                let text = format!("\"{}\"", it.name.value);
                (Kind::Test, &Name { text, span: it.name.span }, Vec::new())
            }
            ItemKind::Claim(it) => {
                let text = format!("\"{}\"", it.name.value);
                (Kind::Claim, &Name { text, span: it.name.span }, Vec::new())
            }
        };
        Self::new(kind, name, item.span, &item.preamble.docs, children)
    }

    fn of_fields(fields: &[Field]) -> Vec<Self> {
        let of_field = |it: &Field| {
            Self::new(Kind::Field, &it.name, it.name.span.to(it.ty.span), &it.docs, Vec::new())
        };
        fields.iter().flat_map(of_field).collect()
    }

    fn of_members(members: &[Member]) -> Vec<Self> {
        let of_fields = Self::of_fields;
        let of_member = |member: &Member| {
            use MemberKind::*;
            let (kind, name, children) = match &member.kind {
                Param { name, .. } => (Kind::Param, name, Vec::new()),
                Variant { name, .. } => (Kind::Variant, name, Vec::new()),
                Input(it) => (Kind::Input, &it.name, Vec::new()),
                Sensor(it) => (Kind::Sensor, &it.name, of_fields(&it.fields)),
                Event { name, fields, .. } => (Kind::Event, name, of_fields(fields)),
                Action { name, fields } => (Kind::Action, name, of_fields(fields)),
                Function(it) => (Kind::Function, &it.name, of_fields(&it.fields)),
                Timer(name) => (Kind::Timer, name, Vec::new()),
                Var { name, .. } => (Kind::Var, name, Vec::new()),
                State(it) => (Kind::State, &it.name, Self::of_members(&it.members)),
                Choice(it) => (Kind::Choice, &it.name, Vec::new()),
                Clock { .. }
                | Initial(_)
                | Enter(_)
                | Exit(_)
                | Tick(_)
                | Rule(_)
                | Do(_)
                | Suspend(_)
                | Defer { .. } => {
                    return Vec::new();
                }
            };
            Self::new(kind, name, member.span, &member.preamble.docs, children)
        };
        members.iter().flat_map(of_member).collect()
    }
}

impl Analysis {
    pub fn outline(&self) -> &[Declaration] {
        self.declarations(ROOT)
    }

    fn declarations(&self, file: FileId) -> &[Declaration] {
        let items = self.units.iter().map(|unit| unit.file.items.iter());
        let all = || items.map(|items| items.flat_map(Declaration::of_item).collect()).collect();
        &self.declarations.get_or_init(all)[file.index()]
    }

    /// The declarations that hold the span, outermost first.
    pub(super) fn around(&self, span: Span) -> impl Iterator<Item = &Declaration> {
        fn holder(all: &[Declaration], span: Span) -> Option<&Declaration> {
            let next = all.partition_point(|it| it.span.end < span.end);
            all.get(next).filter(|it| it.span.contains(span))
        }
        let outermost = holder(self.declarations(span.file), span);
        std::iter::successors(outermost, move |it| holder(&it.children, span))
    }

    pub(super) fn declared_at(&self, name: Span) -> Option<&Declaration> {
        self.around(name).find(|it| it.name_span == name)
    }

    /// What stands behind the name, up to the body.
    pub fn detail(&self, it: &Declaration) -> String {
        let rest = heading(self.tokens(it.span.file), Span { start: it.name_span.end, ..it.span });
        rest.trim_start_matches([':', ' ']).to_owned()
    }

    /// Describes what the name at this span declares.
    pub(super) fn describe(&self, name: Span) -> Option<Description> {
        let Some(it) = self.declared_at(name) else {
            let ty = self.resolution().local_types.get(&name)?;
            let name = tokens::name(self.sources.snippet(name));
            let signature = format!("let {name}: {ty}");
            return Some(Description { name, kind: Kind::Local, signature, docs: String::new() });
        };
        let tokens = self.tokens(name.file);
        let path = || self.around(name).map(|it| &*it.name).collect::<Vec<_>>();
        let signature = match it.kind {
            Kind::Enum | Kind::Variant => one_line(tokens.within(it.span)),
            Kind::EnumVariant => path().join("::"),
            Kind::State | Kind::Choice => {
                let keyword = heading(tokens, Span { end: name.start, ..it.span });
                let line = format!("{keyword} {} {}", path()[1..].join("."), self.detail(it));
                line.trim_end().to_owned()
            }
            _ => heading(tokens, it.span),
        };
        let lines: Vec<_> = it.docs.iter().map(|it| it.strip_prefix(' ').unwrap_or(it)).collect();
        Some(Description {
            name: it.name.clone(),
            kind: it.kind,
            signature,
            docs: lines.join("\n"),
        })
    }
}

/// The text up to its body or its last `;`.
fn heading(tokens: &Tokens, span: Span) -> String {
    let line = one_line(tokens.within(span).take_while(|token| token.text != "{"));
    line.trim_end_matches([';', ' ']).to_owned()
}

/// The tokens on one line, with no comments.
fn one_line<'a>(tokens: impl Iterator<Item = tokens::Token<'a>>) -> String {
    let (mut line, mut end) = (String::new(), u32::MAX);
    for token in tokens {
        if end < token.span.start && token.text != ")" && !line.ends_with('(') {
            line.push(' ');
        }
        line += token.text;
        end = token.span.end;
    }
    line
}
