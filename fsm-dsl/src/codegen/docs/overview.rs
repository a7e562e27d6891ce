//! The front page of a machine's module: how to run it, and its states and arrows.

use proc_macro2::TokenStream;
use quote::quote;

use super::{comment_or, line};
use crate::ir::Machine;
use crate::rust_name::{self, escaped};
use crate::source::Sources;
use fsm_chart::{Arrow, Chart, Shape};

pub fn of_module(machine: &Machine, sources: &Sources) -> TokenStream {
    let about = format!("The machine `{}`, and what a game needs to run it.", machine.name.text);
    let parts = [comment_or(&machine.name, &about), usage(machine), states(machine, sources)];
    parts.into_iter().collect()
}

fn usage(machine: &Machine) -> TokenStream {
    let (module, brain) =
        (rust_name::module(&machine.name.text), rust_name::brain(&machine.name.text));
    let event = machine.events.values().find(|event| !event.is_private);
    let send = event.map_or(String::new(), |event| {
        let fields: Vec<_> = event.fields.iter().map(|it| escaped(&it.name.text)).collect();
        let fields =
            if fields.is_empty() { String::new() } else { format!(" {{ {} }}", fields.join(", ")) };
        format!("brain.send(&mut body, {module}::Event::{}{fields});\n", escaped(&event.name.text))
    });
    // Any other kind of block would be a doctest, if only an ignored one.
    let text = format!(
        "
# Use

```text
impl {module}::Host for Body {{ /* a method for each input, sensor and action */ }}

let mut brain = {module}::{brain}::start(&mut body, seed);
brain.step(&mut body, dt); // on each frame, with a `Time` or a `Duration`
{send}```"
    );
    text.lines().map(line).collect()
}

fn states(machine: &Machine, sources: &Sources) -> TokenStream {
    // No line can end the block, since a label holds neither comments nor strings. Under `doc`
    // alone, the text stays out of an ordinary build's metadata.
    let outline = outline(&crate::chart::without_waits(machine, sources));
    let text = format!("\n# States\n\n```text\n{outline}```\n");
    quote!(#[cfg_attr(doc, doc = #text)])
}

fn outline(chart: &Chart) -> String {
    let mut leaving = vec![Vec::new(); chart.nodes.len()];
    for arrow in &chart.arrows {
        let from = &chart.nodes[arrow.from];
        let owner = from.parent.filter(|_| from.shape == Shape::Start);
        leaving[owner.unwrap_or(arrow.from)].push(arrow);
    }
    let mut children = chart.children();
    for children in &mut children {
        children.retain(|&it| !matches!(chart.nodes[it].shape, Shape::Start | Shape::History));
    }

    let mut text = String::new();
    // A node, what stands before its name, and what stands before the lines below that.
    let mut stack = vec![(0, String::new(), String::new())];
    while let Some((index, before_name, below)) = stack.pop() {
        let node = &chart.nodes[index];
        let keyword = match node.shape {
            Shape::Parallel => "parallel ",
            Shape::Final => "final ",
            _ => "",
        };
        text += &format!("{before_name}{keyword}{}\n", node.title);
        let stem = if children[index].is_empty() { ' ' } else { '│' };
        let arrows = leaving[index].iter().map(|arrow| arrow_line(chart, arrow));
        for line in arrows.chain(node.notes.iter().map(|note| note.text.clone())) {
            text += &format!("{below}{stem}   {line}\n");
        }
        for (from_end, &child) in children[index].iter().rev().enumerate() {
            let (branch, stem) = if from_end == 0 { ('└', ' ') } else { ('├', '│') };
            stack.push((child, format!("{below}{branch}─ "), format!("{below}{stem}  ")));
        }
    }
    text
}

fn arrow_line(chart: &Chart, arrow: &Arrow) -> String {
    let target = &chart.nodes[arrow.to];
    let owner = target.parent.filter(|_| target.shape == Shape::History);
    let owner = owner.map(|it| format!(" {}", chart.nodes[it].title)).unwrap_or_default();
    let label = if arrow.label.is_empty() { "initial" } else { &arrow.label };
    format!("{} → {}{owner}", label.replace('\n', " "), target.title)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_outline_is_one_block_of_plain_text() {
        let compilation = crate::compile_text(
            "machine Guard {
                input hurt: bool;
                action look();
                state Alive {
                    when hurt /* ``` */ for 1s -> Dead;
                    state Idle { tick { look(); } after 1s -> history Alive; }
                }
                final Dead;
            }",
        );
        let machine = compilation.program.as_ref().unwrap().machines.values().next().unwrap();
        let text = "
# States

```text
Guard
│   initial → Alive
├─ Alive
│  │   initial → Idle
│  │   when hurt for 1s → Dead
│  └─ Idle
│         after 1s → history Alive
│         tick / look
└─ final Dead
```
";
        let expected = quote::quote!(#[cfg_attr(doc, doc = #text)]);
        assert_eq!(super::states(machine, &compilation.sources).to_string(), expected.to_string());
    }
}
