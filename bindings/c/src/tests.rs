//! What `tests/host.c` cannot see: the header's age, and a panic.

#![allow(clippy::disallowed_methods, reason = "the header is a file")]

use std::path::Path;

use super::*;

fn taken(reply: *mut c_char) -> String {
    // SAFETY: it is a fresh reply.
    unsafe { CString::from_raw(reply) }.into_string().unwrap()
}

#[test]
fn the_header_is_current() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(folder.join("cbindgen.toml")).unwrap();
    let header = cbindgen::Builder::new()
        .with_config(config)
        .with_src(folder.join("src/lib.rs"))
        .generate()
        .unwrap();
    let (path, mut text) = (folder.join("include/thorp.h"), Vec::new());
    if std::env::var_os("UPDATE_DOCS").is_some() {
        header.write_to_file(&path);
    }
    header.write(&mut text);
    let kept = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(
        kept.as_bytes() == text,
        "include/thorp.h is out of date; run this test with UPDATE_DOCS=1"
    );
}

#[test]
fn a_panic_is_an_error_and_ends_its_playthrough() {
    let refusal = |text| {
        format!(
            "{{\"event\":\"error\",\"text\":\"{text}\"}}\n{{\"event\":\"ready\",\"ok\":false,\"waiting\":false}}\n"
        )
    };
    assert_eq!(
        taken(reply_or_refusal(|| panic!("oh"))),
        refusal("a bug in Thorp stopped this call: oh")
    );

    let mut play = ThorpPlaythrough(Some(
        Playthrough::open(&Game::load([]).unwrap(), Options::default()).unwrap(),
    ));
    let panicked = play.reply_with(|play| panic!("{}", play.is_waiting()));
    assert_eq!(
        taken(panicked),
        refusal("a bug in Thorp stopped this call: false")
    );
    // SAFETY: both pointers are valid.
    let after = unsafe { thorp_send(&raw mut play, cr#"{"command":"save"}"#.as_ptr()) };
    assert_eq!(
        taken(after),
        refusal("this playthrough was lost to a bug in Thorp; open its last save")
    );
}

#[test]
fn nothing_in_a_reply_ends_a_line_but_the_line_feed() {
    let game = Game::load([File::new("a.osl", "var word = 0\n")]).unwrap();
    let mut play = ThorpPlaythrough(Playthrough::open(&game, Options::default()).ok());
    let set = cr#"{"command":"set","name":"word","value":"a\u2028b\u0085c\u2029"}"#;
    let evaluate = cr#"{"command":"evaluate","expression":"word"}"#;
    // SAFETY: all the pointers are valid.
    let reply = unsafe {
        taken(thorp_send(&raw mut play, set.as_ptr()));
        taken(thorp_send(&raw mut play, evaluate.as_ptr()))
    };
    assert!(
        reply.contains(r#""value":"a\u2028b\u0085c\u2029""#),
        "{reply}"
    );
    assert!(reply.is_ascii(), "{reply}");
}
