//! The command line that every game has.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use fsm_lang::record::Recorder;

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
                flag if own_flags.contains(&flag) => options.flags.push(argument),
                _ => return Err(format!("unknown argument `{argument}`")),
            }
        }
        Ok(options)
    }

    pub fn has(&self, flag: &str) -> bool {
        self.flags.iter().any(|given| given == flag)
    }
}

/// A game's `main`. `play` gets `recorder` if a replay was asked for, and returns its account.
pub fn run(
    own_flags: &[&str],
    mut recorder: Recorder,
    play: impl FnOnce(&Options, Option<&mut Recorder>) -> String,
) -> ExitCode {
    let flags: String = own_flags.iter().map(|flag| format!(" [{flag}]")).collect();
    let usage = format!("options: [--seed N] [--replay OUT.html]{flags}");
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
    let account = play(&options, options.replay.is_some().then_some(&mut recorder));
    // A reader that has stopped reading is no error.
    _ = writeln!(std::io::stdout(), "{}", account.trim_end());
    if let Some(path) = &options.replay {
        if let Err(cause) = recorder.save(path) {
            eprintln!("error: cannot write `{}`: {cause}", path.display());
            return ExitCode::FAILURE;
        }
        eprintln!("wrote {}", path.display());
    }
    ExitCode::SUCCESS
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
