//! Runs every example in the README and under docs/.
//!
//! A block whose fence names a file (```` ```osl ford.osl ````) writes it into the page's scratch
//! folder; `+` before the name adds to the file, and `=` checks that the project or the folder has
//! that text in that file. A `console` block is a transcript of commands and all that they print;
//! in it, a line that starts with `> ` is typed.

use std::path::Path;

use crate::support::{Folder, files_in, project};

fn run_page(page: &Path) {
    let (text, folder) = (
        std::fs::read_to_string(page).unwrap().replace("\r\n", "\n"),
        Folder::with(&[]),
    );
    for block in text.split("\n```").skip(1).step_by(2) {
        let (fence, body) = block.split_once('\n').unwrap();
        match fence.split_once(' ').unwrap_or((fence, "")) {
            ("console", _) => run_transcript(&folder, body, page),
            // Shell commands that build or test are run by .ci/run, Rust by `cargo test --doc`,
            // and JavaScript by web/tests/package.test.js.
            ("sh" | "rust" | "js" | "text", "") => {}
            (_, "") => panic!("{}: a block of {fence} names no file", page.display()),
            (_, name) if let Some(name) = name.trim_matches('"').strip_prefix('=') => {
                let whole =
                    std::fs::read_to_string(project(name)).unwrap_or_else(|_| folder.read(name));
                assert!(
                    whole.contains(body),
                    "{}: {name} is now:\n{whole}",
                    page.display()
                );
            }
            (_, name) if let Some(name) = name.strip_prefix('+') => {
                folder.write(name, format!("{}{body}\n", folder.read(name)))
            }
            (_, name) => folder.write(name, format!("{body}\n")),
        }
    }
}

fn run_transcript(folder: &Folder, transcript: &str, page: &Path) {
    let mut lines = transcript.lines().peekable();
    while let Some(command) = lines.next() {
        let arguments = command
            .strip_prefix("$ thorp ")
            .unwrap_or_else(|| panic!("not a command: {command}"));
        let expected: Vec<&str> =
            std::iter::from_fn(|| lines.next_if(|line| !line.starts_with("$ ")))
                .map(str::trim_end)
                .collect();
        let typed: String = expected
            .iter()
            .filter_map(|line| line.strip_prefix('>'))
            .map(|line| format!("{}\n", line.trim()))
            .collect();
        // `run` echoes piped answers, and `play` does not.
        let is_echoed = !arguments.starts_with("play ");
        let expected: Vec<&str> = expected
            .into_iter()
            .filter(|line| is_echoed || !line.starts_with('>'))
            .collect();
        let arguments = arguments.replace(
            " scripts/",
            &format!(
                " {}/",
                shlex::try_quote(project("scripts").to_str().unwrap()).unwrap()
            ),
        );
        let ran = folder.typing(&arguments, &typed);
        // A new world's seed differs each time unless the example gives one.
        let printed = ran
            .out
            .lines()
            .chain(ran.err.lines())
            .filter(|line| !line.starts_with("New world, with --seed"));
        let printed: Vec<&str> = printed.map(str::trim_end).collect();
        assert_eq!(
            printed.join("\n").trim_end(),
            expected.join("\n").trim_end(),
            "{}: {command}",
            page.display()
        );
    }
}

#[test]
fn every_example_does_what_its_page_says() {
    files_in("docs", "md")
        .iter()
        .chain([&project("README.md")])
        .for_each(|page| run_page(page));
}

#[test]
fn every_link_leads_to_a_file() {
    for page in files_in("docs", "md")
        .into_iter()
        .chain([project("README.md")])
    {
        let text = std::fs::read_to_string(&page).unwrap();
        let prose = text
            .split("\n```")
            .step_by(2)
            .flat_map(|prose| prose.split("](").skip(1));
        let targets = prose.map(|link| link.split(')').next().unwrap());
        for target in targets.filter(|target| !target.contains("://")) {
            let (file, heading) = target.split_once('#').unwrap_or((target, ""));
            let file = match file {
                "" => page.clone(),
                file => page.parent().unwrap().join(file),
            };
            let is_there = file.exists() && (heading.is_empty() || has_heading(&file, heading));
            assert!(is_there, "{} links to {target}", page.display());
        }
    }
}

fn has_heading(page: &Path, anchor: &str) -> bool {
    let text = std::fs::read_to_string(page).unwrap();
    let mut headings = text.lines().filter_map(|line| line.strip_prefix('#'));
    headings.any(|heading| {
        let words = heading.trim_start_matches(['#', ' ']).to_lowercase();
        let words = words.replace(|c: char| !c.is_alphanumeric() && !" -".contains(c), "");
        words.replace(' ', "-") == anchor
    })
}
