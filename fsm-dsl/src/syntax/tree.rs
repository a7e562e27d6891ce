//! The syntax tree: what was written, in order, with no name resolved.
//!
//! Anything that can be long without brackets (operator chains, `else if`) is a flat list, so
//! the depth of a tree is bounded by [`NESTING`](crate::limits::NESTING).

use std::sync::Arc;

pub use fsm_runtime::support::History;

use super::Cursor;
use super::tokens::Tokens;
pub use crate::operator::{Arithmetic, ChoiceKind, Comparison};
use crate::source::Span;

#[derive(Default)]
pub struct File {
    pub items: Vec<Item>,
    /// As written, with the comments.
    pub tokens: Arc<Tokens>,
    pub damage: Damage,
    pub cursor: Option<Cursor>,
}

impl File {
    /// Stands for a file that cannot be read or parsed at all.
    pub fn unusable() -> Self {
        Self { damage: Damage { is_total: true, ..Damage::default() }, ..Self::default() }
    }
}

/// Where syntax errors make the tree a guess, so that no later error follows from them.
#[derive(Default)]
pub struct Damage {
    /// The broken elements, in order. The tree has the start of each if that makes sense, closed
    /// with placeholders whose spans are empty.
    pub skipped: Vec<Span>,
    /// The words in that text. Any of them may have been declared there.
    pub words: Vec<String>,
    /// The tree cannot be trusted at all: the file or an import is unreadable or past a limit, or
    /// its braces do not match. Names and types are then not checked, but an editor can
    /// still use the tree.
    pub is_total: bool,
}

#[derive(Clone)]
pub struct Name {
    /// Without any `r#`, and normalised as rustc would.
    pub text: String,
    pub span: Span,
}

/// `Gun.Idle`; never empty.
#[derive(Clone)]
pub struct Path {
    pub names: Vec<Name>,
    pub span: Span,
}

/// What stands before an item, a member, a field or a variant.
#[derive(Clone, Default)]
pub struct Preamble {
    /// The lines of its doc comments, without their markers.
    pub docs: Vec<String>,
    pub attributes: Vec<Attribute>,
    /// `pub`, before a param that the game reads.
    pub is_public: bool,
}

/// `#[name(arguments)]`. Any name parses; lowering knows which exist and where they may stand.
#[derive(Clone)]
pub struct Attribute {
    pub name: Name,
    pub arguments: Vec<Name>,
    pub span: Span,
}

#[derive(Clone)]
pub struct Item {
    pub preamble: Preamble,
    pub kind: ItemKind,
    /// Without the preamble.
    pub span: Span,
}

#[derive(Clone)]
pub enum ItemKind {
    Import(Text),
    Enum(Enum),
    HostType(HostType),
    Const(Const),
    Function(Function),
    Interface(Interface),
    Machine(Machine),
    Test(Test),
    Claim(Claim),
}

/// A string literal.
#[derive(Clone)]
pub struct Text {
    pub value: String,
    pub span: Span,
}

#[derive(Clone)]
pub struct Enum {
    pub name: Name,
    /// The Rust enum that it stands for, in place of a generated one.
    pub host: Option<RustPath>,
    pub variants: Vec<(Preamble, Name)>,
}

#[derive(Clone)]
pub struct RustPath {
    /// Checked as a host type is.
    pub rust: String,
    pub span: Span,
}

#[derive(Clone)]
pub struct HostType {
    pub name: Name,
    /// Checked to be a Rust type, and free of comments.
    pub rust: String,
    pub rust_span: Span,
}

#[derive(Clone)]
pub struct Const {
    pub name: Name,
    pub ty: Name,
    pub value: Expr,
}

#[derive(Clone)]
pub struct Function {
    pub name: Name,
    pub fields: Vec<Field>,
    pub body: FunctionBody,
}

#[derive(Clone)]
pub enum FunctionBody {
    /// Each of `lets` is a [`StatementKind::Let`].
    Value {
        ty: Name,
        lets: Vec<Statement>,
        value: Expr,
    },
    Block(Block),
}

/// Any member parses here; lowering knows which may stand.
#[derive(Clone)]
pub struct Interface {
    pub name: Name,
    pub parents: Vec<Name>,
    pub members: Vec<Member>,
}

#[derive(Clone)]
pub struct Machine {
    pub name: Name,
    pub interfaces: Vec<Name>,
    /// The machine that it is derived from.
    pub base: Option<Use>,
    pub members: Vec<Member>,
}

#[derive(Clone)]
pub struct Member {
    pub preamble: Preamble,
    pub kind: MemberKind,
    /// Without the preamble.
    pub span: Span,
}

/// Declarations parse inside states too; lowering reports them as misplaced.
#[derive(Clone)]
pub enum MemberKind {
    Clock { hz: Number, span: Span },
    Param { name: Name, ty: Name, default: Expr },
    Variant { name: Name, parents: Vec<Name>, settings: Vec<Setting> },
    Input(Input),
    Sensor(Sensor),
    Event { is_private: bool, name: Name, fields: Vec<Field> },
    Action { name: Name, fields: Vec<Field> },
    Timer(Name),
    Var { name: Name, ty: Name, bounds: Option<Bounds>, initialiser: Option<Expr> },
    Function(Function),
    State(State),
    Initial(Path),
    Choice(Choice),
    Enter(Block),
    Exit(Block),
    Tick(Block),
    Rule(Rule),
    Do(Block),
    Suspend(Expr),
    Defer { event: Name, capacity: Expr },
}

/// `name = value;` in a variant, or `name: value` among the arguments of a used machine.
#[derive(Clone)]
pub struct Setting {
    pub name: Name,
    pub value: Expr,
}

#[derive(Clone)]
pub struct Input {
    pub is_pushed: bool,
    pub name: Name,
    pub ty: Name,
    pub bounds: Option<Bounds>,
}

#[derive(Clone)]
pub struct Sensor {
    pub name: Name,
    pub fields: Vec<Field>,
    pub ty: Name,
    pub bounds: Option<Bounds>,
    pub period: Option<Expr>,
}

#[derive(Clone)]
pub struct Field {
    pub docs: Vec<String>,
    pub name: Name,
    pub ty: Name,
}

/// `low..=high`, `..=high` or `low..`.
#[derive(Clone)]
pub struct Bounds {
    pub low: Option<Expr>,
    pub high: Option<Expr>,
    pub span: Span,
}

#[derive(Clone)]
pub struct State {
    pub keyword: StateKeyword,
    pub name: Name,
    pub uses: Option<Use>,
    pub members: Vec<Member>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StateKeyword {
    State,
    Parallel,
    Final,
}

#[derive(Clone)]
pub struct Use {
    pub machine: Name,
    pub arguments: Vec<Setting>,
}

#[derive(Clone)]
pub struct Choice {
    pub kind: ChoiceKind,
    pub name: Name,
    pub branches: Vec<Branch>,
}

/// Has a weight exactly in a `random` or a `best`. In a `choice`, only the `else` has no guard.
#[derive(Clone)]
pub struct Branch {
    pub weight: Option<Expr>,
    pub guard: Option<Expr>,
    pub jump: Jump,
    pub span: Span,
}

#[derive(Clone)]
pub struct Rule {
    pub trigger: Trigger,
    pub trigger_span: Span,
    pub effect: Effect,
}

/// A random span is an [`ExprKind::Range`].
#[derive(Clone)]
pub enum Trigger {
    When {
        guard: Expr,
        sustain: Option<Expr>,
    },
    After {
        delay: Expr,
        guard: Option<Expr>,
    },
    Every {
        period: Expr,
        guard: Option<Expr>,
    },
    /// A binding that is left out has the name `_`.
    On {
        event: Name,
        bindings: Vec<Name>,
        guard: Option<Expr>,
    },
    Done {
        guard: Option<Expr>,
    },
}

#[derive(Clone)]
pub enum Effect {
    Jump(Jump),
    Block(Block),
}

#[derive(Clone)]
pub struct Jump {
    pub history: History,
    pub target: Path,
    pub block: Option<Block>,
    /// From `->` to the end of the target.
    pub span: Span,
}

#[derive(Clone)]
pub struct Block {
    pub statements: Vec<Statement>,
    pub span: Span,
}

#[derive(Clone)]
pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

#[derive(Clone)]
pub enum StatementKind {
    Call(Call),
    /// The operator is `None` for `=`, and `Add` or `Subtract` otherwise.
    Assign {
        name: Name,
        operator: Option<Arithmetic>,
        operator_span: Span,
        value: Expr,
    },
    Let {
        name: Name,
        value: Expr,
    },
    Raise(Call),
    /// `timer.start(…)` and the like. Any method parses.
    Method {
        receiver: Name,
        call: Call,
    },
    If {
        arms: Vec<(Expr, Effect)>,
        otherwise: Option<Effect>,
    },
    Jump(Jump),
    For {
        counter: Name,
        start: Expr,
        end: Expr,
        inclusive: bool,
        body: Block,
    },
    While {
        condition: Expr,
        body: Block,
    },
    Loop(Block),
    Break,
    /// `wait (D);` is a [`Self::Call`], since an action may have that name.
    Wait(Wait),
}

#[derive(Clone)]
pub enum Wait {
    /// A random length is an [`ExprKind::Range`].
    For {
        length: Expr,
        is_at_least: bool,
    },
    Until(Expr),
    On {
        event: Name,
        bindings: Vec<Name>,
        guard: Option<Expr>,
    },
}

/// `name(arguments)`; an event may leave out the brackets. Any argument may be a range.
#[derive(Clone)]
pub struct Call {
    pub name: Name,
    pub arguments: Vec<Expr>,
    pub span: Span,
}

#[derive(Clone)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone)]
pub enum ExprKind {
    Number(Number),
    Text(String),
    /// A value, `true`, `far`, `elapsed`, `timer.ready`, or a state as an argument.
    Path(Path),
    /// `Weapon::Rocket`.
    Variant {
        ty: Name,
        variant: Name,
    },
    /// Also `in(S)`, `elapsed(S)`, `pick(a..b)` and `count(x)`.
    Call(Call),
    /// Only as an argument, or as the span of `after` and `every`.
    Range {
        start: Box<Expr>,
        end: Box<Expr>,
        inclusive: bool,
    },
    Parenthesised(Box<Expr>),
    Not(Box<Expr>),
    Negate(Box<Expr>),
    Cast {
        value: Box<Expr>,
        ty: Name,
    },
    /// Operators of one precedence, from left to right.
    Arithmetic {
        first: Box<Expr>,
        rest: Vec<Operation>,
    },
    Compare {
        left: Box<Expr>,
        operator: Comparison,
        operator_span: Span,
        right: Box<Expr>,
    },
    /// `&&`, of two or more.
    All(Vec<Expr>),
    /// `||`, of two or more.
    Any(Vec<Expr>),
    /// Each arm is a condition and a value.
    If {
        arms: Vec<(Expr, Expr)>,
        otherwise: Box<Expr>,
    },
    /// Only as the argument of a use, and only with arguments of its own. Without any, the name of
    /// a machine is a [`Self::Path`] or a [`Self::Call`].
    Use(Use),
}

#[derive(Clone)]
pub struct Operation {
    pub operator: Arithmetic,
    pub operator_span: Span,
    pub operand: Expr,
}

/// A number as written, so that each type can round it once.
#[derive(Clone)]
pub struct Number {
    /// Without underscores or the unit: `12`, `0xff`, `1.5`, `1.`, `2e-3`.
    pub digits: String,
    /// Written without a point or an exponent.
    pub is_whole: bool,
    /// Always `None` for the rate of a `clock`.
    pub unit: Option<NumberUnit>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NumberUnit {
    Milliseconds,
    Seconds,
    Minutes,
    Hours,
    Ticks,
    Percent,
}

#[derive(Clone)]
pub struct Test {
    pub name: Text,
    pub machine: Name,
    pub variant: Option<Name>,
    pub steps: Vec<TestStep>,
}

#[derive(Clone)]
pub struct TestStep {
    pub kind: TestStepKind,
    pub span: Span,
}

#[derive(Clone)]
pub enum TestStepKind {
    /// `arguments` is `None` without brackets.
    Set {
        name: Name,
        arguments: Option<Vec<Expr>>,
        value: Expr,
    },
    Seed(Expr),
    Roll(Expr),
    Start,
    Stop,
    Step(Expr),
    Run {
        total: Expr,
        by: Expr,
        until: Option<Expr>,
    },
    Send(Call),
    Expect(Expr),
    ExpectCalls(Vec<Call>),
    ForgetCalls,
}

#[derive(Clone)]
pub struct Claim {
    pub name: Text,
    pub machine: Name,
    pub variant: Option<Name>,
    pub lines: Vec<ClaimLine>,
}

#[derive(Clone)]
pub struct ClaimLine {
    pub kind: ClaimLineKind,
    pub span: Span,
}

#[derive(Clone)]
pub enum ClaimLineKind {
    /// All that a test can set parses here; lowering knows what a claim can.
    Set {
        name: Name,
        arguments: Option<Vec<Expr>>,
        value: Expr,
    },
    Condition {
        moment: Moment,
        quantifier: Quantifier,
        condition: Expr,
    },
    ReachEveryState,
}

#[derive(Clone)]
pub enum Moment {
    /// None is written.
    Return,
    AfterStop,
    On {
        subject: Name,
        bindings: Vec<Name>,
        guard: Option<Expr>,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quantifier {
    Always,
    Never,
    Can,
    Assume,
}
