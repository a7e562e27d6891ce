//! Statements.

use super::*;
use crate::source::Span;

pub type Block = Vec<Statement>;

#[derive(Clone, Debug)]
pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
#[repr(u8)] // As for `Timing`.
pub enum StatementKind {
    Call(ActionId, Vec<Expr>),
    /// `+=` and `-=` are spelled out.
    Assign(VarId, Expr),
    Let(LocalId, Expr),
    Raise(EventId, Vec<Expr>),
    Timer(TimerId, TimerCommand),
    If {
        arms: Vec<Arm>,
        otherwise: Block,
    },
    Jump(Jump),
    /// A block that a `Break` can leave: one round of a loop in a `do`.
    Breakable(Block),
    /// Goes on after the innermost `Breakable`.
    Break,
    For(Box<Loop>),
    /// Stands in [`State::tick`] for a `tick` block that can jump, which is the block of this rule.
    Tick(RuleId),
}

/// A plain `for`. Its body holds no jump and raises nothing.
#[derive(Clone, Debug)]
pub struct Loop {
    pub site: SiteId,
    /// The statement without its body.
    pub heading: Span,
    pub counter: LocalId,
    pub start: Expr,
    pub end: Expr,
    pub inclusive: bool,
    pub body: Block,
}

/// An `if` or an `else if`.
#[derive(Clone, Debug)]
pub struct Arm {
    /// `None` for an arm that lowering put in, which a trace does not show.
    pub site: Option<SiteId>,
    pub guard: Expr,
    pub block: Block,
}

#[derive(Clone, Debug)]
pub enum TimerCommand {
    Start(Expr),
    Stop,
    Pause,
    Resume,
}

impl Statement {
    /// Its own expressions, not those of statements inside it.
    pub fn exprs(&self) -> Vec<&Expr> {
        match &self.kind {
            StatementKind::Call(_, arguments) | StatementKind::Raise(_, arguments) => {
                arguments.iter().collect()
            }
            StatementKind::Assign(_, value)
            | StatementKind::Let(_, value)
            | StatementKind::Timer(_, TimerCommand::Start(value)) => vec![value],
            StatementKind::If { arms, .. } => arms.iter().map(|arm| &arm.guard).collect(),
            StatementKind::Timer(..)
            | StatementKind::Jump(_)
            | StatementKind::Breakable(_)
            | StatementKind::Tick(_)
            | StatementKind::Break => Vec::new(),
            StatementKind::For(it) => vec![&it.start, &it.end],
        }
    }
}

/// Visits each statement of `block` and of the blocks inside it, in the order written.
pub fn walk_block<'a>(block: &'a [Statement], visit: &mut dyn FnMut(&'a Statement)) {
    for statement in block {
        visit(statement);
        match &statement.kind {
            StatementKind::If { arms, otherwise } => {
                arms.iter().for_each(|arm| walk_block(&arm.block, visit));
                walk_block(otherwise, visit);
            }
            StatementKind::Jump(jump) => walk_block(&jump.block, visit),
            StatementKind::Breakable(block) => walk_block(block, visit),
            StatementKind::For(it) => walk_block(&it.body, visit),
            StatementKind::Break
            | StatementKind::Tick(_)
            | StatementKind::Call(..)
            | StatementKind::Assign(..)
            | StatementKind::Let(..)
            | StatementKind::Raise(..)
            | StatementKind::Timer(..) => {}
        }
    }
}
