//! Small changes to a file. Many keep it a program, so that they reach the later stages.

use fsm_random::Rng;

const NUMBERS: &str = "0 1 2 255 256 65536 2147483647 2147483648 4294967295 4294967296 \
    18446744073709551616 0xffffffff 0b1 1e38 1e39 1e-46 1e999 0.0 0.1 16777217 (0/0) (1.0/0.0) \
    (0.0/0.0) (0-1) 99999999999999999999999999999999999999999";
const UNITS: &str = "ms s min h t % hz";
const NAMES: &str = "self Self crate super type fn r#loop r#self _ _x __ Host State Event Params \
    Vars Default None Some Option core std u8 usize str new start step e\u{301} 门 ǅ ß İ ª x·y true far \
    done elapsed dt history deep in else if params Time Percent";
const WORDS: &str = "machine enum type import test state parallel final initial choice random enter \
    exit tick when after every on var param variant input pushed sensor event private action timer \
    clock let raise set expect calls for by as within beyond and or not bool i32 u32 f32 time \
    distance percent min max clamp abs rem pick chance count";
const MARKS: &str = "{ } ( ) [ ] ; : :: , . .. ..= -> => = == != < <= > >= + - * / += -= && || ! # \
    #[allow(unused)] #[deny(flicker)] #[doc=\"x\"] \" ' r#\" \\ // /// /* */ /** % → ≤ − “ ” ； （ ｛ ｝ \
    … \u{200B} \u{202E} \u{301} \u{FEFF} \0 😀 '}' -- <<<<<<<";
const BLANKS: [&str; 7] = ["", " ", "\n", "\t", "\r", "\u{A0}", "\u{2028}"];
const OPERATORS: [&[&str]; 3] =
    [&["+", "-", "*", "/"], &["<", ">", "<=", ">=", "==", "!="], &["&&", "||"]];

/// `donor` is another file, to take lines from.
pub fn mutate(text: &str, donor: &str, rng: &Rng) -> String {
    if text.is_empty() {
        donor.to_owned()
    } else if rng.chance(35) {
        mutate_lines(text, donor, rng)
    } else {
        mutate_pieces(text, rng)
    }
}

fn mutate_lines(text: &str, donor: &str, rng: &Rng) -> String {
    let mut lines: Vec<&str> = text.split_inclusive('\n').collect();
    let (here, there) = (rng.below(lines.len()), rng.below(lines.len()));
    match rng.below(7) {
        0 => drop(lines.remove(here)),
        1 => lines.swap(here, there),
        2 => lines.insert(here, rng.choose(donor.split_inclusive('\n')).unwrap_or_default()),
        3 => drop(lines.drain(here..lines.len().min(here + rng.below(12)))),
        4 => drop(lines.splice(here..here, vec![lines[here]; rng.pick(&[1, 2, 9, 70, 300])])),
        _ => lines.insert(there, lines[here]),
    }
    lines.concat()
}

fn mutate_pieces(text: &str, rng: &Rng) -> String {
    let mut pieces = pieces(text);
    let any_of = |list: &'static str| rng.choose(list.split(' ')).unwrap_or_default();
    let find = |accepts: &dyn Fn(&str) -> bool| {
        rng.choose((0..pieces.len()).filter(|&index| accepts(pieces[index]))).unwrap_or(0)
    };
    let starts = |accepts: fn(char) -> bool| find(&|piece| piece.starts_with(accepts));
    let (here, kind) =
        (rng.below(pieces.len()), rng.pick(&[char::is_uppercase, char::is_lowercase]));
    let (place, replacement) = match rng.below(16) {
        0..=2 => {
            let place = starts(char::is_numeric);
            let unit = pieces[place].trim_start_matches(char::is_numeric);
            (
                place,
                format!("{}{}", any_of(NUMBERS), if rng.chance(85) { unit } else { any_of(UNITS) }),
            )
        }
        3..=5 => (starts(kind), pieces[starts(kind)].to_owned()),
        6 => {
            let family = rng.pick(&OPERATORS);
            (find(&|piece| family.contains(&piece)), rng.pick(family).to_owned())
        }
        7 | 8 => {
            let (old, new) = (pieces[starts(kind)], any_of(NAMES));
            return pieces.iter().map(|&piece| if piece == old { new } else { piece }).collect();
        }
        9 => {
            let place = starts(char::is_alphanumeric);
            let (before, behind) = rng.pick(&[
                ("(", ")"),
                ("!", ""),
                ("-", ""),
                ("abs(", ")"),
                ("", " as f32"),
                ("", " * 2"),
                ("min(1, ", ")"),
            ]);
            let times = rng.pick(&[1, 1, 2, 30, 63, 65]);
            (place, format!("{}{}{}", before.repeat(times), pieces[place], behind.repeat(times)))
        }
        10 => (here, any_of(WORDS).to_owned()),
        11 => (here, any_of(MARKS).to_owned()),
        12 | 13 => (here, format!("{}{}", any_of(MARKS), pieces[here])),
        14 => (here, rng.pick(&BLANKS).to_owned()),
        _ => return pieces[..here].concat(),
    };
    pieces[place] = &replacement;
    pieces.concat()
}

/// Words, runs of blanks and marks; together they are the text.
fn pieces(mut text: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    let class = |letter: char| match letter {
        _ if letter.is_alphanumeric() || letter == '_' => Some(0),
        _ if letter.is_whitespace() => Some(1),
        _ => "<>=!&|+-*/".contains(letter).then_some(2),
    };
    while let Some(first) = text.chars().next() {
        let length = match class(first) {
            None => first.len_utf8(),
            same => text.find(|letter| class(letter) != same).unwrap_or(text.len()),
        };
        pieces.push(&text[..length]);
        text = &text[length..];
    }
    pieces
}
