//! pest's call limit holds for a whole process, so this test has one to itself.

use std::num::NonZeroUsize;

use fsm_dsl::compile_text;
use fsm_dsl::diagnostic::Code;

#[test]
fn a_call_limit_gives_its_own_error_or_changes_nothing() {
    for text in [
        "machine M { state A { after 1s -> B; } state B { after 1s -> A; } }",
        "machine M { input a: bool; State A { when a and a => A; when a < } }",
    ] {
        pest::set_call_limit(None);
        let unlimited = compile_text(text).diagnostics;
        let mut refusals = 0;
        for limit in (1..3_000).step_by(37) {
            pest::set_call_limit(NonZeroUsize::new(limit));
            let found = compile_text(text).diagnostics;
            if found != unlimited {
                let [error] = &found[..] else { panic!("{found:?}") };
                assert!(error.code == Code::Limit && error.message.contains("call limit"));
                refusals += 1;
            }
        }
        assert!(refusals > 0);
    }
}
