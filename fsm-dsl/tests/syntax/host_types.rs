//! The check of `type Name = …;`, with syn as the judge of what a Rust type is.

use fsm_dsl::source::FileId;
use fsm_dsl::syntax::parse;
use fsm_dsl::syntax::tree::ItemKind;
use fsm_random::Rng;

/// With spaces between the tokens, so that they can be shuffled.
const TYPES: &[&str] = &[
    "u8",
    "r#type",
    "gen :: Größe",
    ":: core :: option :: Option < crate :: Entity >",
    "self :: A < super :: B , Self , > :: C",
    "Vec :: < Vec < u8 >>",
    "A <>",
    "( )",
    "( u8 )",
    "( u8 , )",
    "( u8 , ( f32 , _ ) , ! )",
    "[ u8 ]",
    "[ [ f32 ; 3 ] ; N * 2 + size_of :: < A > ( ) ]",
    "[ u8 ; if A < B { 1 } else { let n = 2 ; n } ]",
    "& 'static str",
    "&& '_ mut [ u8 ]",
    "* const * mut u8",
    "fn ( )",
    "fn ( u8 , name : A , #[cfg(unix)] _ : B ) -> Option < u8 >",
    "for < 'a , 'b : 'a > unsafe extern \"C\" fn ( & 'a u8 , ... ) -> !",
    "extern fn ( ) -> fn ( ) -> u8",
    "unsafe < 'a > & 'a u8",
    "< A > :: B",
    "<< A as B > :: C as :: D < u8 >> :: E < u8 > :: F",
    "A < 1 , - 1 , 1.5e-3 , 0xffu8 , true , { N + 1 } >",
    "A < 'x' , '>' , ' ' , b'x' , \"s\" , b\"s\" , c\"s\" , r#\"\"\"# >",
    "A < 'a , 'static , B = u8 , C < u8 >= 3 , D =< E > :: F , G : H + 'a , I : >",
    "& ( dyn A + Send + 'static )",
    "Box < dyn for < 'a > Fn ( & 'a u8 ) -> u8 + ( Send ) + >",
    "dyn 'a + ? Sized + FnMut :: ( )",
    "dyn * A",
    "A + B",
    "'a + ( for < 'b > A )",
    "( ? Sized ) + A",
    "for < 'a > A < 'a > + B",
    "impl [ const ] A + const B + use < 'a , T >",
    "m ! ( any tokens => at all )",
    "a :: m ! [ u8 ; 2 ]",
    "m ! { u8 ; '{' }",
];

const SLIPS: &[&str] = &[
    "Option<u32",
    "Option<u32>>",
    "Option u32",
    "Option(u32)",
    "Option[u32]",
    "Option<u8 u8>",
    "Option<,>",
    "Option<u8>::",
    "u8, u8",
    "u8?",
    "u8 | f32",
    "u8 = 3",
    "u8 where u8: Copy",
    "glam.Vec2",
    "glam:Vec2",
    "(u8 u8)",
    "(x: f32, y: f32)",
    "(u8",
    "[u8;]",
    "[u8, 4]",
    "[4]",
    "[u8; (4]",
    "&",
    "&mut",
    "*u8",
    "'a",
    "5",
    "\"u8\"",
    "fn",
    "dyn",
    "match",
    "struct { x: u8 }",
    "m!",
    "m!(\\)",
    "m!(\"\\q\")",
    "A<§>",
];

#[derive(Debug, PartialEq)]
enum Verdict {
    /// With the type as codegen gets it.
    Accepted(String),
    /// With the text that was judged, which ends at the first `;` outside `[]` and `{}`.
    Refused(String),
    OtherError,
}

fn check(text: &str) -> Verdict {
    let source = format!("type X = {text};");
    let (file, errors) = parse(FileId(0), &source);
    match (errors.first(), file.items.first().map(|item| &item.kind)) {
        (Some(error), _) if error.message.ends_with("is not a Rust type") => {
            Verdict::Refused(source[error.span.range()].to_owned())
        }
        (None, Some(ItemKind::HostType(host_type))) => Verdict::Accepted(host_type.rust.clone()),
        _ => Verdict::OtherError,
    }
}

fn is_type(text: &str) -> bool {
    syn::parse_str::<syn::Type>(text).is_ok()
}

#[test]
fn types_are_kept_as_written() {
    for text in TYPES {
        assert!(is_type(text), "{text}");
        assert_eq!(check(text), Verdict::Accepted(text.to_string()));
    }
}

#[test]
fn slips_are_refused() {
    for text in SLIPS {
        assert!(!is_type(text), "{text}");
        assert_eq!(check(text), Verdict::Refused(text.to_string()));
    }
}

/// Our scanner takes all from the first quote to the last for one string, but Rust does not.
#[test]
fn a_type_cannot_end_its_item() {
    let hidden = r#"A<br"\">; fn f() {} type Y = A<1> //">"#;
    assert!(hidden.parse::<proc_macro2::TokenStream>().is_ok());
    assert_eq!(check(hidden), Verdict::Refused(hidden.to_owned()));
}

/// A type of the table with a few tokens lost, added, or swapped for a token or for another type.
fn mutant(rng: &Rng) -> String {
    let mut tokens: Vec<&str> = rng.pick(TYPES).split(' ').collect();
    for _ in 0..rng.between(1, 3) {
        let other: Vec<&str> = rng.pick(TYPES).split(' ').collect();
        let new = match rng.below(3) {
            0 => vec![],
            1 => vec![rng.pick(&other)],
            _ => other,
        };
        let start = rng.below(tokens.len() + 1);
        tokens.splice(start..tokens.len().min(start + rng.below(3)), new);
    }
    tokens.iter().flat_map(|&token| [token, if rng.chance(80) { " " } else { "" }]).collect()
}

#[test]
fn random_tokens_are_judged_as_syn_does() {
    // Behind these the check passes over tokens, or leaves finer rules to rustc.
    const LEFT_TO_RUSTC: &[&str] =
        &[";", "{", "!", "+", "?", "fn", "for", "dyn", "impl", "unsafe", "self"];
    let rng = Rng::new(1);
    let (mut types, mut refused, mut faults) = (0, 0, Vec::new());
    for _ in 0..20_000 {
        match check(&mutant(&rng)) {
            Verdict::Accepted(rust) if is_type(&rust) => types += 1,
            Verdict::Accepted(rust) if LEFT_TO_RUSTC.iter().any(|mark| rust.contains(mark)) => {}
            Verdict::Refused(text) if !is_type(&text) => refused += 1,
            Verdict::OtherError => {}
            wrong => faults.push(wrong),
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
    assert!(types > 1_000 && refused > 1_000, "{types} types, and {refused} refused");
}
