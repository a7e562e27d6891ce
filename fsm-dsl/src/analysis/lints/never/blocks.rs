//! Walks the blocks, and notes what is known at each `if` and what follows each sure jump.

use std::rc::Rc;

use super::WINDOW;
use crate::analysis::lints::context::LintContext;
use crate::analysis::read_write_set::ReadWriteSet;
use crate::ir::*;
use crate::source::Span;

/// The most conditions that are followed on the way to one jump.
const MOST_CONDITIONS: usize = 8;

pub struct Blocks<'a> {
    context: &'a LintContext<'a>,
    pub tests: Vec<Test<'a>>,
    /// Each sure jump that has statements after it.
    pub dead: Vec<(Span, AfterJump)>,
}

/// The condition of an `if` or an `else if`.
pub struct Test<'a> {
    pub guard: &'a Expr,
    pub place: Place<'a>,
    /// None of these was taken, and nothing has changed what they read.
    pub escapes: Vec<Rc<Escape<'a>>>,
}

/// A way to a sure jump.
pub struct Escape<'a> {
    /// It is taken if each condition has the value beside it.
    pub conditions: Vec<(&'a Expr, bool)>,
    pub jump: Span,
    reads: ReadWriteSet,
}

/// When a block runs.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    state: StateId,
    moment: Moment<'a>,
}

#[derive(Clone, Copy)]
enum Moment<'a> {
    Active,
    Enter,
    Exit,
    Done,
    Jump(&'a Target),
}

/// What running a block does.
#[derive(Default)]
struct Flow<'a> {
    /// No way comes to its end.
    stops: bool,
    /// On the ways to its end. Raised events are handled only later.
    writes: ReadWriteSet,
    escapes: Vec<Rc<Escape<'a>>>,
}

impl<'a> Blocks<'a> {
    pub fn of(context: &'a LintContext<'a>) -> Self {
        let machine = context.machine;
        let mut blocks = Self { context, tests: Vec::new(), dead: Vec::new() };
        let mut walk = |block: &'a [Statement], state, moment| {
            if !block.is_empty() {
                blocks.block(block, Place { state, moment }, Vec::new());
            }
        };
        for (id, state) in machine.states.iter() {
            walk(&state.enter, id, Moment::Enter);
            walk(&state.exit, id, Moment::Exit);
            walk(&state.tick, id, Moment::Active);
            walk(state.start(), id, Moment::Active);
        }
        for Rule { state, effect, timing, .. } in machine.rules.values() {
            let moment =
                if matches!(timing, Timing::Completion) { Moment::Done } else { Moment::Active };
            walk(effect.block(), *state, effect.target().map_or(moment, Moment::Jump));
        }
        for choice in machine.choices.values() {
            for Branch { jump, .. } in &choice.branches {
                walk(&jump.block, choice.state, Moment::Jump(&jump.target));
            }
        }
        // A wait that is never reached has a rule all the same, with dead jumps in it.
        blocks.dead.sort_by_key(|(_, after)| after.rest);
        blocks.dead.dedup_by(|(jump, _), (_, earlier)| earlier.rest.contains(*jump));
        blocks
    }

    /// `known` holds the escapes of the blocks around this one.
    fn block(
        &mut self,
        block: &'a [Statement],
        place: Place<'a>,
        mut known: Vec<Rc<Escape<'a>>>,
    ) -> Flow<'a> {
        let mut flow = Flow::default();
        for statement in block {
            let writes = match &statement.kind {
                StatementKind::Call(..) => ReadWriteSet::HOST,
                StatementKind::Assign(id, _) => ReadWriteSet::var(*id),
                StatementKind::Timer(id, _) => ReadWriteSet::timer(*id),
                StatementKind::Let(..) | StatementKind::Raise(..) | StatementKind::Tick(_) => {
                    continue;
                }
                StatementKind::Break => return Flow { stops: true, ..Flow::default() },
                StatementKind::Jump(jump) => match self.jump(jump, place) {
                    Some(flow) => return flow,
                    None => continue,
                },
                StatementKind::If { arms, otherwise } => {
                    let all = [&known[..], &flow.escapes].concat();
                    let Flow { writes, escapes, .. } = self.branches(arms, otherwise, place, all);
                    flow.escapes.extend(escapes);
                    flow.escapes.drain(..flow.escapes.len().saturating_sub(WINDOW));
                    writes
                }
                StatementKind::Breakable(body) => self.repeat(body, place, &known, &flow),
                StatementKind::For(it) => self.repeat(&it.body, place, &known, &flow),
            };
            flow.writes |= writes;
            known.retain(|it| !it.reads.intersects(writes));
            flow.escapes.retain(|it| !it.reads.intersects(writes));
        }
        flow
    }

    /// Gives nothing for a jump that can fail.
    fn jump(&mut self, jump: &'a Jump, place: Place<'a>) -> Option<Flow<'a>> {
        let LintContext { machine, program, .. } = self.context;
        self.block(&jump.block, Place { moment: Moment::Jump(&jump.target), ..place }, Vec::new());
        if machine.can_fail(jump.target) {
            return None;
        }
        self.dead.extend(program.after_jumps.get(&jump.span).map(|&after| (jump.span, after)));
        // A `wait` is no jump to its author.
        let is_wait =
            matches!(jump.target, Target::State(it) if machine.states[it.state].is_hidden);
        let escape =
            Escape { conditions: Vec::new(), jump: jump.span, reads: ReadWriteSet::NOTHING };
        let escapes = if is_wait { Vec::new() } else { vec![Rc::new(escape)] };
        Some(Flow { stops: true, writes: ReadWriteSet::NOTHING, escapes })
    }

    /// Returns what the body of a loop may change.
    fn repeat(
        &mut self,
        body: &'a Block,
        place: Place<'a>,
        known: &[Rc<Escape<'a>>],
        flow: &Flow<'a>,
    ) -> ReadWriteSet {
        let writes = self.context.writes(body);
        let kept = known.iter().chain(&flow.escapes).filter(|it| !it.reads.intersects(writes));
        self.block(body, place, kept.cloned().collect());
        writes
    }

    fn branches(
        &mut self,
        arms: &'a [Arm],
        otherwise: &'a Block,
        place: Place<'a>,
        mut known: Vec<Rc<Escape<'a>>>,
    ) -> Flow<'a> {
        let mut flow = Flow::default();
        // The arms so far that do not end in a sure jump.
        let mut passed = Vec::new();
        for (arm, block) in arms.iter().map(|it| (Some(it), &it.block)).chain([(None, otherwise)]) {
            known.drain(..known.len().saturating_sub(WINDOW));
            if let Some(Arm { site: Some(_), guard, .. }) = arm {
                self.tests.push(Test { guard, place, escapes: known.clone() });
            }
            let inner = self.block(block, place, known.clone());
            flow.writes |= inner.writes;
            let taken = arm.map(|arm| (&arm.guard, true));
            for escape in &inner.escapes {
                let conditions = passed.iter().chain(&taken).chain(&escape.conditions).copied();
                let escape = self.escape(conditions.take(MOST_CONDITIONS + 1).collect(), escape);
                flow.escapes.extend(escape.clone());
                known.extend(escape);
            }
            if !inner.stops || inner.escapes.is_empty() {
                passed.extend(arm.map(|arm| (&arm.guard, false)));
            }
        }
        flow
    }

    fn escape(&self, conditions: Vec<(&'a Expr, bool)>, inner: &Escape) -> Option<Rc<Escape<'a>>> {
        (conditions.len() <= MOST_CONDITIONS).then_some(())?;
        let mut reads = ReadWriteSet::NOTHING;
        for (guard, _) in &conditions {
            (self.context.budget.spend(1) && is_repeatable(guard)).then_some(())?;
            reads |= ReadWriteSet::read_by(guard, self.context.machine);
        }
        Some(Rc::new(Escape { conditions, jump: inner.jump, reads }))
    }
}

/// Whether it draws nothing, and asks no sensor that has arguments.
pub fn is_repeatable(guard: &Expr) -> bool {
    let varies = |part: &Expr| match &part.kind {
        ExprKind::Sensor(_, arguments) => !arguments.is_empty(),
        _ => part.is_draw(),
    };
    guard.find(varies).is_none()
}

impl Place<'_> {
    /// Whether `asked` is sure not to be active.
    pub fn excludes(self, asked: StateId, context: &LintContext) -> bool {
        let machine = context.machine;
        let is_left = |end: &ResolvedTarget| match machine.static_scope(self.state, end.state) {
            _ if !context.budget.spend(1) => false,
            StaticScope::Outward { leave, .. } => machine.is_within(asked, leave),
            StaticScope::Inward => {
                machine.is_within(asked, end.state) || !machine.can_coexist(asked, end.state)
            }
        };
        !machine.can_coexist(asked, self.state)
            || match self.moment {
                Moment::Active => false,
                Moment::Done => {
                    let mut inside =
                        machine.path_up(asked).take_while(|&it| machine.is_inside(it, self.state));
                    inside.any(|it| {
                        machine.states[it].kind != StateKind::Final && !machine.is_region(it)
                    })
                }
                Moment::Enter | Moment::Exit => machine.is_inside(asked, self.state),
                Moment::Jump(target) => machine.ends(target).iter().all(is_left),
            }
    }

    /// Ends the sentence which says that `asked` is never active.
    pub fn setting(self, asked: StateId, context: &LintContext) -> String {
        let state = context.name(self.state);
        let is_child = context.machine.is_inside(asked, self.state);
        match self.moment {
            Moment::Enter if is_child => {
                format!(" as {state} is entered, which comes before its children")
            }
            Moment::Exit if is_child => {
                format!(" as {state} is left, which comes after its children")
            }
            Moment::Done if is_child => format!(" while {state} is done"),
            Moment::Jump(_) => {
                " in a jump's block, which runs after states are left and before any is entered"
                    .to_owned()
            }
            _ => format!(" while {state} is active"),
        }
    }
}
