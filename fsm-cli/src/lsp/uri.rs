//! Between `file:` URIs and paths.

use std::path::{Path, PathBuf};

use lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~').remove(b':');

pub fn to_path(uri: &str) -> Option<PathBuf> {
    decode(uri, cfg!(windows)).map(PathBuf::from)
}

pub fn from_path(path: &Path) -> Uri {
    Uri(encode(&path.to_string_lossy(), cfg!(windows)))
}

fn decode(uri: &str, is_windows: bool) -> Option<String> {
    let rest = percent_decode_str(uri.strip_prefix("file:")?).decode_utf8_lossy();
    let local = ["///", "//localhost/"].into_iter().find_map(|start| rest.strip_prefix(start));
    Some(match local {
        Some(path) if is_windows => path.replace('/', "\\"),
        Some(path) => format!("/{path}"),
        None if is_windows => rest.replace('/', "\\"),
        None => rest.into_owned(),
    })
}

fn encode(path: &str, is_windows: bool) -> String {
    let rest = if is_windows {
        // Canonical paths come in the verbatim form.
        let path = path.replace(r"\\?\UNC\", r"\\").replace(r"\\?\", "").replace('\\', "/");
        path.strip_prefix("//").map_or_else(|| format!("/{path}"), str::to_owned)
    } else {
        path.to_owned()
    };
    format!("file://{}", utf8_percent_encode(&rest, ESCAPED))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_of_each_system_go_there_and_back() {
        for (path, uri, is_windows) in [
            ("/a b/é#%.fsm", "file:///a%20b/%C3%A9%23%25.fsm", false),
            (r"C:\a b\c.fsm", "file:///C:/a%20b/c.fsm", true),
            (r"\\server\share\c.fsm", "file://server/share/c.fsm", true),
        ] {
            assert_eq!(encode(path, is_windows), uri);
            assert_eq!(decode(uri, is_windows).as_deref(), Some(path));
        }
        assert_eq!(encode(r"\\?\C:\a.fsm", true), "file:///C:/a.fsm");
        assert_eq!(decode("file:///c%3A/a.fsm", true).as_deref(), Some(r"c:\a.fsm"));
        assert_eq!(decode("untitled:Untitled-1", false), None);
    }
}
