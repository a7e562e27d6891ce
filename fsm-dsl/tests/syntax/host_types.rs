//! The check of `type Name = …;`.

use fsm_dsl::source::FileId;
use fsm_dsl::syntax::parse;
use fsm_dsl::syntax::tree::ItemKind;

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
    "[u8; 3 3]",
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

#[test]
fn types_are_kept_as_written() {
    for text in TYPES {
        assert_eq!(check(text), Verdict::Accepted(text.to_string()));
    }
}

#[test]
fn slips_are_refused() {
    for text in SLIPS {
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

#[test]
fn a_type_too_deep_to_read_is_refused() {
    for length in ["if ".repeat(50_000), "1 >> ".repeat(50_000), "-".repeat(50_000)] {
        let (_, errors) = parse(FileId(0), &format!("type X = [u8; {length} 1];"));
        assert_eq!(errors[0].code.name(), "limit");
    }
}
