use crate::Project;

#[test]
fn each_shell_gets_the_commands_and_their_options() {
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let run = Project::with(&[]).fsm(&["completions", shell]);
        assert_eq!(run.status, 0);
        assert!(["fmt", "lsp", "deny"].iter().all(|word| run.stdout.contains(word)), "{shell}");
    }
    assert_eq!(Project::with(&[]).fsm(&["completions", "nonesuch"]).status, 2);
}
