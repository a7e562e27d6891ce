use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

const MESSY: &str = "machine M{state A;}";
const TIDY: &str = "machine M {\n    state A;\n}\n";
const BROKEN: &str = "machine M{state ;}";

/// The exit status, standard output and standard error.
fn fmt(folder: &Path, arguments: &[&str], input: &str) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_fsm"));
    command.arg("fmt").args(arguments).current_dir(folder).env("NO_COLOR", "1");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

fn folder(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    folder
}

fn read(folder: &tempfile::TempDir, name: &str) -> String {
    fs::read_to_string(folder.path().join(name)).unwrap()
}

#[test]
fn a_broken_file_is_left_alone_and_stops_no_other() {
    let folder = folder(&[("a.fsm", BROKEN), ("b.fsm", MESSY), ("c.txt", MESSY)]);
    let (status, _, errors) = fmt(folder.path(), &["."], "");
    assert_eq!(status, 1);
    assert!(errors.contains("a.fsm:1:17"), "{errors}");
    assert_eq!(["a.fsm", "b.fsm", "c.txt"].map(|name| read(&folder, name)), [BROKEN, TIDY, MESSY]);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
}

#[test]
fn check_shows_the_differences_and_writes_nothing() {
    let folder = folder(&[("a.fsm", "machine M {\nstate A;\n}\n"), ("b.fsm", TIDY)]);
    let (status, shown, errors) = fmt(folder.path(), &["--check", "a.fsm", "b.fsm"], "");
    let diff =
        "--- a.fsm\n+++ a.fsm\n@@ -1,3 +1,3 @@\n machine M {\n-state A;\n+    state A;\n }\n";
    assert_eq!((status, &*shown, &*errors), (1, diff, "`fsm fmt` would change 1 file\n"));
    assert_ne!(read(&folder, "a.fsm"), TIDY);
    assert_eq!(fmt(folder.path(), &["--check", "b.fsm"], ""), (0, String::new(), String::new()));
}

#[test]
fn standard_input_goes_to_standard_output() {
    let here = Path::new(".");
    assert_eq!(fmt(here, &[], MESSY), (0, TIDY.to_owned(), String::new()));
    assert_eq!(fmt(here, &["-"], TIDY), (0, TIDY.to_owned(), String::new()));
    assert_eq!(fmt(here, &["--check"], MESSY).0, 1);
    let (status, output, errors) = fmt(here, &[], BROKEN);
    assert_eq!((status, &*output), (1, ""));
    assert!(errors.contains("<stdin>:1:17"), "{errors}");
}

#[test]
fn a_missing_path_is_a_wrong_call() {
    let folder = folder(&[("a.fsm", MESSY)]);
    assert_eq!(fmt(folder.path(), &["a.fsm", "b.fsm"], "").0, 2);
    assert_eq!(read(&folder, "a.fsm"), MESSY);
}

#[test]
fn a_read_only_file_fails_only_if_it_needs_a_change() {
    let folder = folder(&[("a.fsm", MESSY), ("b.fsm", TIDY)]);
    for path in ["a.fsm", "b.fsm"].map(|name| folder.path().join(name)) {
        let mut permissions = fs::metadata(&path).unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(path, permissions).unwrap();
    }
    let (status, _, errors) = fmt(folder.path(), &["a.fsm", "b.fsm"], "");
    assert_eq!((status, &*errors), (1, "error: cannot write `a.fsm`: it is read-only\n"));
    assert_eq!(read(&folder, "a.fsm"), MESSY);
}

#[cfg(unix)]
#[test]
fn links_and_permissions_are_kept_and_a_reader_sees_the_old_file_whole() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = folder(&[("real", MESSY)]);
    let (real, link) = (folder.path().join("real"), folder.path().join("link.fsm"));
    symlink("real", &link).unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o754)).unwrap();
    let reader = fs::File::open(&real).unwrap();

    assert_eq!(fmt(folder.path(), &["link.fsm"], "").0, 0);
    assert!(link.is_symlink());
    assert_eq!(read(&folder, "real"), TIDY);
    assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o754);
    assert_eq!(std::io::read_to_string(reader).unwrap(), MESSY);
}
