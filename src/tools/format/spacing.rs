//! The blanks between two lexemes on one line.

use crate::syntax::{Lexeme, Sort, Unit};

pub(super) fn between(left: &Lexeme, right: &Lexeme) -> &'static str {
    let as_typed = match left.range.end == right.range.start {
        true => "",
        false => " ",
    };
    match (left.sort, right.sort) {
        (_, Sort::Comment) => "  ",
        (Sort::OpenBrace, Sort::CloseBrace) => "",
        (Sort::OpenBrace, Sort::CloseCode) | (_, Sort::OpenDelay) => as_typed,
        (Sort::OpenBrace, _) => " ",
        (Sort::Prefix | Sort::Joint, _) => "",
        (Sort::OpenBracket | Sort::OpenArguments | Sort::OpenDelay, _) => "",
        (_, Sort::Suffix | Sort::Joint | Sort::OpenArguments | Sort::CloseBracket) => "",
        // Nothing else shows where one parameter's values end.
        _ if right.begins == Some(Unit::Entry) => "  ",
        _ => " ",
    }
}
