//! Every place where one file names something. A file's mentions do not depend on any other file.

mod catalogues;
mod faulty_lines;
mod scripts;
mod worlds;

use crate::base::{FileId, Name, Named, Set, Span, Text};
use crate::engine::{Role, Trees};

/// Two mentions of one name are of one thing if they are of one sort.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Sort {
    /// A script, a `define`, a variable or an id.
    Global,
    /// Within the script, loop or `define` at this span.
    Local(Span),
    /// Of the script at this span.
    Part(Span),
    Builtin,
    Property,
    Kind,
    Tag,
    Type,
    Component,
    Feature,
    Condition,
    /// Of the feature or condition with this name.
    Parameter(Text),
    /// A word that stands for nothing else, or one side of a `renamed` line.
    Word,
    /// What the rest of the game decides: the game's own function or a built-in.
    Called,
    /// An advisor's property, or else a global.
    Advised,
    /// A type, if the parameter of this owner and name takes one.
    Argument(Text, Text),
}

/// What a name is, as a list of names shows it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Nature {
    Scene,
    Function,
    Variable,
    Entity,
    Property,
    Type,
    Parameter,
    Word,
    Keyword,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Act {
    Uses,
    Sets,
    Declares(Nature),
}

pub(super) struct Mention {
    pub sort: Sort,
    pub name: Text,
    /// Without any quotes or sign.
    pub span: Span,
    pub act: Act,
    /// If the parser made a name of it.
    pub interned: Option<Name>,
}

struct Finder<'a> {
    trees: &'a Trees,
    found: Vec<Mention>,
    /// Parameters and loop variables, innermost last.
    locals: Vec<(Text, Sort)>,
    /// Whose scratch variables are meant.
    within: Span,
    /// The names of that script's parts.
    parts: Set<Name>,
    /// The sort of a name that is not local.
    bare: Sort,
}

pub(super) fn find(trees: &Trees, file: FileId) -> Vec<Mention> {
    let mut finder = Finder {
        trees,
        found: Vec::new(),
        locals: Vec::new(),
        within: file.span(0..0),
        parts: Set::default(),
        bare: Sort::Global,
    };
    if let Some(parsed) = trees.scripts.get(&file) {
        finder.script_file(&parsed.tree);
        finder.faulty_lines(&parsed.faults);
    } else if let Some(parsed) = trees.catalogues.get(&file) {
        for definition in parsed.tree.iter() {
            finder.definition(definition);
        }
        finder.faulty_lines(&parsed.faults);
    } else if let Some(role @ (Role::World | Role::Settings)) = Role::of(trees.sources.path(file)) {
        finder.toml_file(file, role);
    }
    finder.found.sort_by_key(|mention| mention.span.start);
    finder.found.dedup_by_key(|mention| mention.span);
    finder.found
}

/// The sort of thing that a built-in's parameter takes by name, in a text.
pub(super) fn sort_named_by(named: Named) -> Option<Sort> {
    Some(match named {
        Named::Property => Sort::Property,
        Named::Kind => Sort::Kind,
        Named::Type => Sort::Type,
        Named::Feature => Sort::Feature,
        Named::Tag => Sort::Tag,
        Named::Script | Named::Watcher => Sort::Global,
        Named::Parameter | Named::Watched => return None,
    })
}

impl<'a> Finder<'a> {
    fn text(&self, span: Span) -> &'a str {
        self.trees.sources.text(span)
    }

    fn add(&mut self, sort: Sort, span: Span, act: Act) {
        self.push(sort, self.bare_span(span), act, None);
    }

    fn push(&mut self, sort: Sort, span: Span, act: Act, interned: Option<Name>) {
        if span.start < span.end {
            self.found.push(Mention {
                sort,
                name: self.text(span).into(),
                span,
                act,
                interned,
            });
        }
    }

    /// Without the parentheses, quotes, `@` or spaces around it.
    fn bare_span(&self, span: Span) -> Span {
        let typed = self.text(span);
        let is_quote = |c: char| "\"“”„'‘’".contains(c);
        let inside = match typed
            .trim_start_matches(|c: char| c == '(' || c.is_whitespace())
            .strip_prefix(is_quote)
        {
            Some(quoted) => {
                let closed = quoted.trim_end_matches(|c: char| c == ')' || c.is_whitespace());
                closed.strip_suffix(is_quote).unwrap_or(closed)
            }
            None => typed.trim_matches(|c: char| "()".contains(c) || c.is_whitespace()),
        };
        self.span_of(span, inside.trim().trim_start_matches('@'))
    }

    /// The span of a slice of the text at another.
    fn span_of(&self, whole: Span, part: &str) -> Span {
        let start =
            whole.start as usize + (part.as_ptr().addr() - self.text(whole).as_ptr().addr());
        whole.file.span(start..start + part.len())
    }

    /// A text such as "elk.cattle" or "hall/bunk/2", whose first part is a global.
    fn add_path(&mut self, span: Span, separator: char, later: &Sort) {
        for (position, part) in self.text(span).split(separator).enumerate() {
            let sort = if position == 0 {
                Sort::Global
            } else {
                later.clone()
            };
            self.add(sort, self.span_of(span, part), Act::Uses);
        }
    }
}
