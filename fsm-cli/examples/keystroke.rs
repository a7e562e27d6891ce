//! How long `fsm lsp` takes to answer a keystroke in a file of 1,000 lines.
//!
//! `cargo build --release -p fsm-cli && cargo run --release -p fsm-cli --example keystroke`

use std::error::Error;
use std::io::BufReader;
use std::process::{ChildStdin, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

const LINES: usize = 1000;
const ROUNDS: usize = 10;
const URI: &str = "untitled:large.fsm";
const HEAD: &str = "machine Large {
    param sight: f32 = 12;
    input health: i32 in 0..=100;
    input player: distance;
    sensor sees_player: bool every 100ms;
    event Hit(damage: i32);
    action walk(speed: f32);
    var anger: i32;
";

type Fallible<T> = Result<T, Box<dyn Error>>;

/// One machine, all of whose states can be reached, so that every check has work to do.
fn large_machine() -> String {
    let states = LINES.div_ceil(11);
    let state = |index: usize| {
        let [next, other, third] = [1, 7, 30].map(|ahead| (index + ahead) % states);
        format!(
            "    state S{index} {{
        when health < {}% && !sees_player -> S{next};
        when player within sight && sees_player for 1s -> S{other};
        after {}ms -> S{third};
        on Hit(damage) {{
            anger += damage;
            if anger > {index} -> S{other};
        }}
        tick {{ walk({index}); }}
    }}\n\n",
            index + 1,
            2000 + index
        )
    };
    format!("{HEAD}{}}}\n", (0..states).map(state).collect::<String>())
}

struct Editor {
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    version: i32,
}

impl Editor {
    fn notify(&mut self, method: &str, params: Value) -> Fallible<()> {
        Ok(Message::from(Notification::new(method.to_owned(), params)).write(&mut self.input)?)
    }

    fn request(&mut self, method: &str, params: Value) -> Fallible<()> {
        let request = Request::new(self.version.into(), method.to_owned(), params);
        Ok(Message::from(request).write(&mut self.input)?)
    }

    /// Makes an edit, and waits for both its diagnostics and the completions at its end.
    fn press(&mut self, line: usize, columns: [usize; 2], text: &str) -> Fallible<Duration> {
        let at = |character| json!({ "line": line, "character": character });
        let change =
            json!({ "range": { "start": at(columns[0]), "end": at(columns[1]) }, "text": text });
        self.version += 1;
        let document = json!({ "uri": URI, "version": self.version });
        let cursor = json!({ "textDocument": document, "position": at(columns[0] + text.len()) });
        let start = Instant::now();
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": [change] }),
        )?;
        self.request("textDocument/completion", cursor)?;
        let (mut is_checked, mut is_completed) = (false, false);
        while !(is_checked && is_completed) {
            match Message::read(&mut self.output)?.ok_or("the server has left")? {
                Message::Notification(note) => is_checked |= note.params["version"] == self.version,
                Message::Response(response) if response.id == self.version.into() => {
                    response.response_result.map_err(|error| error.message)?;
                    is_completed = true;
                }
                _ => {}
            }
        }
        Ok(start.elapsed())
    }
}

fn main() -> Fallible<()> {
    let binary = format!("../fsm{}", std::env::consts::EXE_SUFFIX);
    let mut command = Command::new(std::env::current_exe()?.with_file_name(binary));
    let mut server = command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let (input, output) = server.stdin.take().zip(server.stdout.take()).ok_or("no pipes")?;
    let mut editor = Editor { input, output: BufReader::new(output), version: 0 };
    let text = large_machine();
    if fsm_dsl::compile_text(&text).program.is_none() {
        return Err("the machine has errors, so it would not be checked in full".into());
    }
    // `press` knows the diagnostics of its edit by their version.
    let capabilities =
        json!({ "textDocument": { "publishDiagnostics": { "versionSupport": true } } });
    editor.request("initialize", json!({ "capabilities": capabilities }))?;
    editor.notify("initialized", json!({}))?;
    let document = json!({ "uri": URI, "languageId": "fsm", "version": 0, "text": text });
    editor.notify("textDocument/didOpen", json!({ "textDocument": document }))?;

    let mut lines = text.lines().enumerate().skip(LINES / 2);
    let (line, _) = lines.find(|(_, line)| line.is_empty()).ok_or("no blank line")?;
    let lines = text.lines().count();
    println!("**A key in a file of {lines} lines: time to diagnostics and completions**\n");
    println!("| Typing | Keys | Median | Worst |\n|---|--:|--:|--:|");
    for (name, typed) in [
        ("A rule, broken until its end", "on Hit(d) if d > 50 && health < 10 { anger = 0; }"),
        ("In a file with no errors", "                    // all the checks run on each key"),
    ] {
        let mut times = Vec::new();
        for _ in 0..ROUNDS {
            for column in 0..typed.len() {
                times.push(editor.press(line, [column; 2], &typed[column..=column])?);
            }
            editor.press(line, [0, typed.len()], "")?;
        }
        times.sort();
        let [median, worst] =
            [times.len() / 2, times.len() - 1].map(|at| times[at].as_secs_f64() * 1e3);
        println!("| {name} | {} | {median:.1} ms | {worst:.1} ms |", times.len());
    }
    drop(editor);
    server.wait()?;
    Ok(())
}
