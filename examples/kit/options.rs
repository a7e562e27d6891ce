//! The command line that every game has.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use fsm_lang::Time;
use fsm_lang::record::Recorder;

use crate::Canvas;
#[cfg(feature = "window")]
use crate::window::show;

#[derive(Debug, PartialEq)]
pub struct Options {
    pub seed: u64,
    replay: Option<PathBuf>,
    flags: Vec<String>,
}

impl Options {
    fn parse(
        mut arguments: impl Iterator<Item = String>,
        own_flags: &[&str],
    ) -> Result<Self, String> {
        let mut options = Self { seed: 1, replay: None, flags: Vec::new() };
        while let Some(argument) = arguments.next() {
            let mut value = || arguments.next().ok_or(format!("`{argument}` needs a value"));
            match &*argument {
                "--seed" => {
                    let text = value()?;
                    options.seed = text
                        .parse()
                        .map_err(|_| format!("the seed `{text}` is not a whole number"))?;
                }
                "--replay" => options.replay = Some(value()?.into()),
                flag if flag == "--watch" || own_flags.contains(&flag) => {
                    options.flags.push(argument)
                }
                _ => return Err(format!("unknown argument `{argument}`")),
            }
        }
        Ok(options)
    }

    pub fn has(&self, flag: &str) -> bool {
        self.flags.iter().any(|given| given == flag)
    }
}

/// A game's `main`. `play` gets a canvas if anyone will look at it, and returns its account.
///
/// `--watch` opens a window, and so does `--play` if that is one of `own_flags`.
pub fn run(
    own_flags: &[&str],
    mut recorder: Recorder,
    play: impl FnOnce(&Options, Option<&mut Canvas>) -> String + Send,
) -> ExitCode {
    let flags: String = own_flags.iter().map(|flag| format!(" [{flag}]")).collect();
    let usage = format!("options: [--seed N] [--replay OUT.html] [--watch]{flags}");
    let arguments = || std::env::args_os().skip(1).map(|it| it.to_string_lossy().into_owned());
    if arguments().any(|argument| argument == "--help" || argument == "-h") {
        println!("{usage}");
        return ExitCode::SUCCESS;
    }
    let options = match Options::parse(arguments(), own_flags) {
        Ok(options) => options,
        Err(cause) => {
            eprintln!("error: {cause}\n{usage}");
            return ExitCode::from(2);
        }
    };
    let has_window = options.has("--watch") || options.has("--play");
    if has_window && options.replay.is_none() {
        recorder = recorder.keep(Time::from_secs(60));
    }
    let canvas = &mut Canvas::new(recorder);
    let account = match has_window {
        true => show(canvas, options.has("--play"), |canvas| play(&options, Some(canvas))),
        false => Ok(play(&options, options.replay.is_some().then_some(canvas))),
    };
    let written = account.and_then(|account| {
        // A reader that has stopped reading is no error.
        _ = writeln!(std::io::stdout(), "{}", account.trim_end());
        options.replay.map(|path| canvas.write_replay(&path)).transpose()
    });
    match written {
        Ok(None) => {}
        Ok(Some(news)) => eprintln!("{news}"),
        Err(cause) => {
            eprintln!("error: {cause}");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}

#[cfg(not(feature = "window"))]
fn show(_: &mut Canvas, _: bool, _: impl FnOnce(&mut Canvas) -> String) -> Result<String, String> {
    Err("this build has no window; add `--features window` to `cargo run`".to_owned())
}

#[test]
fn wrong_arguments_are_named() {
    let parse = |line: &str| Options::parse(line.split(' ').map(str::to_owned), &["--original"]);
    let options = parse("--seed 7 --original").unwrap();
    assert_eq!((options.seed, options.has("--original")), (7, true));
    assert_eq!(parse("--seed x"), Err("the seed `x` is not a whole number".to_owned()));
    assert_eq!(parse("--replay"), Err("`--replay` needs a value".to_owned()));
    assert_eq!(parse("--fast"), Err("unknown argument `--fast`".to_owned()));
}
