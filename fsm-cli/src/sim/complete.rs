//! The names that could stand at the cursor.

use fsm_dsl::ir::{Machine, Program, StateId};
use fsm_dsl::syntax::List;

use super::COMMANDS;

/// Where the word that ends `before` begins, and what it could become.
pub fn complete(program: &Program, machine: &Machine, before: &str) -> (usize, Vec<String>) {
    let in_word = |it: char| it.is_alphanumeric() || !it.is_ascii() || "_:.".contains(it);
    let (lead, word) = before.split_at(before.trim_end_matches(in_word).len());
    let mut found = candidates(program, machine, lead);
    found.retain(|candidate| candidate.starts_with(word));
    found.sort();
    found.dedup();
    (lead.len(), found)
}

fn candidates(program: &Program, machine: &Machine, lead: &str) -> Vec<String> {
    let owned = |words: &[&str]| words.iter().map(|&word| word.to_owned()).collect::<Vec<_>>();
    let actions = machine.actions.values().map(|action| &action.name.text);
    let sensors = machine.sensors.values().map(|sensor| &sensor.name.text);
    if lead.matches('{').count() > lead.matches('}').count() {
        let is_between_calls = lead.trim_end().ends_with(['{', ';']);
        let calls = actions.map(|name| format!("{name}("));
        return if is_between_calls { calls.collect() } else { values(program, machine) };
    }
    let statement = lead.rsplit([';', '}']).next().unwrap_or_default().trim();
    match statement {
        "" => {
            let takes_more = |word| List::Steps.example(word).is_some_and(|it| it.contains(' '));
            let spaced = |word| format!("{word}{}", if takes_more(word) { " " } else { "" });
            List::Steps.keywords().map(spaced).chain(owned(&COMMANDS)).collect()
        }
        "set" => {
            let inputs = machine.inputs.values().map(|input| &input.name.text);
            inputs.chain(sensors).chain(params_and_vars(machine)).cloned().collect()
        }
        "send" => {
            let events = machine.events.values().filter(|event| !event.is_private);
            let opening = |has_none: bool| if has_none { "" } else { "(" };
            events.map(|it| format!("{}{}", it.name.text, opening(it.fields.is_empty()))).collect()
        }
        "forget" => owned(&["calls"]),
        "expect" => [values(program, machine), owned(&["calls {"])].concat(),
        _ if statement.starts_with(':') => Vec::new(),
        _ if statement.ends_with("count(") => actions.chain(sensors).cloned().collect(),
        _ if statement.ends_with("in(") && !statement.ends_with("min(") => states(machine),
        _ if statement.starts_with("run ") && !statement.contains(" by") => owned(&["by "]),
        _ => values(program, machine),
    }
}

fn params_and_vars(machine: &Machine) -> impl Iterator<Item = &String> {
    let params = machine.params.values().filter(|param| param.is_public);
    let vars = machine.vars.values().filter(|var| var.state == StateId::ROOT);
    params.map(|param| &param.name.text).chain(vars.map(|var| &var.name.text))
}

fn values(program: &Program, machine: &Machine) -> Vec<String> {
    let mut values = ["true", "false", "far", "done", "in(", "count("].map(str::to_owned).to_vec();
    values.extend(params_and_vars(machine).cloned());
    for timer in machine.timers.values() {
        values.extend(["ready", "remaining"].map(|field| format!("{}.{field}", timer.text)));
    }
    for it in program.enums.values() {
        values.extend(it.variants.iter().map(|name| format!("{}::{}", it.name.text, name.text)));
    }
    values
}

fn states(machine: &Machine) -> Vec<String> {
    let states = machine.states.iter().skip(1).filter(|(_, state)| !state.is_hidden);
    states.flat_map(|(id, state)| [state.name.text.clone(), machine.path_name(id)]).collect()
}

#[cfg(test)]
mod tests {
    use fsm_dsl::ir::MachineId;

    use super::*;

    #[test]
    fn only_what_fits_is_offered() {
        let text = "enum Mood { Calm, Cross } machine M {
            param haste: f32 = 1; input health: i32; sensor hears: bool; var höhe: i32; timer gun;
            event Hit(damage: i32); event Halt; private event Hush; action hop();
            state Up { var hidden: i32; state Hide; }
        }";
        let program = fsm_dsl::compile_text(text).program.unwrap();
        let cases: [(&str, &[&str]); 12] = [
            ("st", &["start", "step ", "stop"]),
            (":s", &[":save", ":show"]),
            ("set h", &["haste", "health", "hears", "höhe"]),
            ("set hö", &["höhe"]),
            ("step 1s; send H", &["Halt", "Hit("]),
            ("set mood = Mood::C", &["Mood::Calm", "Mood::Cross"]),
            ("expect !in(", &["Hide", "Up", "Up.Hide"]),
            ("expect gun.", &["gun.ready", "gun.remaining"]),
            ("expect count(h", &["hears", "hop"]),
            ("expect calls { hop(); h", &["hop("]),
            ("run 2s ", &["by "]),
            (":save h", &[]),
        ];
        for (before, expected) in cases {
            let (start, found) = complete(&program, &program.machines[MachineId(0)], before);
            assert_eq!(found, expected, "{before}");
            assert!(found.iter().all(|it| it.starts_with(&before[start..])));
        }
    }
}
