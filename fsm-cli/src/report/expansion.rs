//! Generated code as text for people.

use std::{panic, thread};

use fsm_dsl::codegen::generate;
use fsm_dsl::ir::Program;
use fsm_dsl::source::Sources;
use quote::ToTokens;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, ExprCall, Item, Stmt, TraitItem, parse_quote};

/// syn recurses, and on Windows the main thread has a megabyte.
const STACK_BYTES: usize = 256 << 20;

pub struct Options<'a> {
    pub runtime: &'a str,
    pub traces: bool,
}

pub fn readable(program: &Program, sources: &Sources, options: &Options) -> Result<String, String> {
    let write = || {
        let code = syn::parse_str(options.runtime)
            .map(|runtime| generate(program, sources, &runtime, Default::default()));
        let mut file = code
            .and_then(syn::parse2)
            .map_err(|cause| format!("the output is not Rust: {cause}"))?;
        if !options.traces {
            WithoutTracing.visit_file_mut(&mut file);
        }
        Ok(with_gaps(&prettyplease::unparse(&file)))
    };
    thread::scope(|scope| {
        let thread = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, write);
        let outcome = thread.map_or_else(|_| Ok(write()), |thread| thread.join());
        outcome.unwrap_or_else(|cause| panic::resume_unwind(cause))
    })
}

/// Puts an empty line before each item that follows another.
fn with_gaps(code: &str) -> String {
    const OPENINGS: [&str; 9] =
        ["///", "#[", "pub ", "fn ", "impl", "mod ", "struct ", "enum ", "use "];
    let mut text = String::with_capacity(code.len());
    let mut previous = "";
    for line in code.lines() {
        let opens_item = OPENINGS.iter().any(|it| line.trim_start().starts_with(it));
        if opens_item && previous.ends_with(['}', ';']) && !previous.trim_start().starts_with("//")
        {
            text.push('\n');
        }
        text.extend([line, "\n"]);
        previous = line;
    }
    text
}

/// Undoes what `codegen/trace.rs` puts in.
struct WithoutTracing;

impl VisitMut for WithoutTracing {
    fn visit_item_mod_mut(&mut self, module: &mut syn::ItemMod) {
        if let Some((_, items)) = &mut module.content {
            items.retain(|item| !serves_tracing(item));
        }
        visit_mut::visit_item_mod_mut(self, module);
    }

    fn visit_item_trait_mut(&mut self, host: &mut syn::ItemTrait) {
        host.items
            .retain(|item| !matches!(item, TraitItem::Fn(it) if it.sig.ident == "fsm_tracer"));
    }

    fn visit_generics_mut(&mut self, generics: &mut syn::Generics) {
        generics.where_clause.take_if(|it| it.to_token_stream().to_string().contains("FsmTrace :"));
    }

    fn visit_block_mut(&mut self, block: &mut syn::Block) {
        block.stmts.retain(
            |it| !matches!(it, Stmt::Expr(Expr::Call(call), Some(_)) if is_of(call, "FsmTrace")),
        );
        visit_mut::visit_block_mut(self, block);
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        visit_mut::visit_expr_mut(self, expr);
        match expr {
            Expr::Call(call) if is_of(call, "FsmTrace") => {
                if let Some(value) = std::mem::take(&mut call.args).into_iter().next() {
                    *expr = value;
                }
            }
            Expr::Call(call) if is_of(call, "FsmTraceAndCall") => {
                if let Expr::Path(function) = &mut *call.func {
                    function.path.segments[0] = parse_quote!(Host);
                }
            }
            Expr::If(it) => {
                it.else_branch.take_if(
                    |(_, it)| matches!(&**it, Expr::Block(it) if it.block.stmts.is_empty()),
                );
            }
            _ => {}
        }
    }
}

fn is_of(call: &ExprCall, owner: &str) -> bool {
    matches!(&*call.func, Expr::Path(it) if it.path.segments.first().is_some_and(|it| it.ident == owner))
}

fn serves_tracing(item: &Item) -> bool {
    let name = match item {
        Item::Struct(it) => it.ident.to_string(),
        Item::Impl(it) => it.self_ty.to_token_stream().to_string(),
        Item::Use(it) => it.tree.to_token_stream().to_string(),
        _ => return false,
    };
    name.starts_with("FsmTrace") || name == "fsm_rt :: TraceHooks as _"
}
