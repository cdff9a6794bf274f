//! Turns a line that does not parse into a message in the writer's terms.

use std::ops::Range;

use pest::error::{Error, ErrorVariant, InputLocation};

use super::Rule;
use super::characters::{first_line, is_name, is_one_of, is_word_char, skip_spaces, split_word};
use super::heads::keyword_with_colon;
use super::keywords::{COLON_WORDS, FORMS, RESERVED, form_starting};
use super::scan::ScannedLine;
use crate::base::{Fault, FileId, Span, excerpt, fault, nearest};

/// Signs from other languages: what is typed, and what to say of it.
const FOREIGN_SIGNS: [(&str, &str); 12] = [
    ("&&", "write `AND`"),
    ("||", "write `OR`"),
    ("//", "a comment starts with `#`"),
    ("/*", "a comment starts with `#`"),
    ("++", "write `+= 1`"),
    ("=>", "write `>=`"),
    ("=<", "write `<=`"),
    ("%=", "write `x = x % n`"),
    ("->", GOTO_FORM),
    (";", "a statement ends with its line"),
    ("^", "multiply with `*`"),
    ("?", "write `If(condition, a, b)`"),
];

const RESPONSE_FORM: &str = "a choice is written `Response: what the player reads`";
const GOTO_FORM: &str = "write `goto NAME`, where NAME is a script, or a `part: NAME` of this one";
pub(super) const GLUE_FORM: &str = "to join two lines, start the first with `text+:` or the second \
    with `+text:`";

/// How lines start in other tools for stories.
const FOREIGN_STARTS: [(&str, &str); 12] = [
    (
        "*",
        "a choice that can be taken once is written `Response once: what the player reads`",
    ),
    ("->", GOTO_FORM),
    (
        "- ",
        "to go on after any response, write `afterwards:` on a line of its own",
    ),
    ("<>", GLUE_FORM),
    ("+", RESPONSE_FORM),
    ("[[", RESPONSE_FORM),
    (
        "<<",
        "write a statement bare, as in `gold = 5`, and a condition in square brackets",
    ),
    ("~", "write a statement bare, as in `gold = 5`"),
    ("$", "a variable has no sign before it, as in `gold = 5`"),
    ("==", "a scene starts with `scene: one_word`"),
    ("= ", "a place within a scene starts with `part: one_word`"),
    ("::", "a scene starts with `scene: one_word`"),
];

const FOREIGN_WORDS: [(&str, &str); 14] = [
    ("choice", RESPONSE_FORM),
    ("option", RESPONSE_FORM),
    ("otherwise", "write `if [condition] { … } else { … }`"),
    ("elif", "write `else if [condition]`"),
    ("elseif", "write `else if [condition]`"),
    ("for", "write `foreach name in LIST { … }`"),
    ("function", "write `code: Name(a, b)`"),
    ("def", "write `code: Name(a, b)`"),
    ("let", "just assign: `name = value`"),
    ("set", "just assign: `name = value`"),
    ("local", "just assign; the names `a` to `z` are local"),
    ("print", "write `text: …`"),
    ("jump", GOTO_FORM),
    ("then", "keep `then` on the line of its `if`"),
];

type Finding = Option<(Range<usize>, Fault)>;

pub(super) fn explain(
    error: &Error<Rule>,
    code: &str,
    span: impl Fn(Range<usize>) -> Span,
) -> Fault {
    let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
    let expected = match &error.variant {
        ErrorVariant::ParsingError { positives, .. } => positives.as_slice(),
        ErrorVariant::CustomError { .. } => &[],
    };
    let (range, fault) = foreign_start(code)
        .or_else(|| foreign_sign(code))
        .or_else(|| first_word(code))
        .or_else(|| at_the_error(code, at))
        .unwrap_or_else(|| unexpected(code, at, expected));
    match form_starting(after_guards(code)) {
        Some(form) => fault.hint(format!("the form is `{form}`")).at(span(range)),
        None => fault.at(span(range)),
    }
}

/// A line that reads as a sentence was meant as prose, whatever the parser made of it.
pub(super) fn stray_prose(file: FileId, text: &str, line: &ScannedLine) -> Option<Fault> {
    let statement = after_guards(&line.code);
    let start = line.start + line.code.len() - statement.len();
    let typed = first_line(&text[start..]).trim_end();
    let (first, rest) = split_word(typed.trim_start_matches(['"', '“']));
    let is_keyword = form_starting(typed.trim_start_matches(['"', '“'])).is_some()
        || FOREIGN_WORDS
            .iter()
            .any(|(keyword, _)| first.eq_ignore_ascii_case(keyword));
    let ends_as_sentence = typed.ends_with(['.', '!', '?', '…', '”']);
    let has_two_words = rest.starts_with([' ', '\'', '’'])
        && is_name(split_word(&rest[rest.ceil_char_boundary(1)..]).0);
    let reads_as_prose = if is_keyword {
        ends_as_sentence && first.starts_with(char::is_uppercase)
    } else {
        ends_as_sentence || has_two_words
    };
    let is_code = typed.contains(['=', '{'])
        || line.prose.is_some()
        || keyword_with_colon(typed).is_some()
        || misspelt_keyword(first, rest).is_some();
    let is_labelled = is_one_of(first, &["response", "text", "saga", "sagaText"])
        || (is_one_of(first, &["choice", "option"])
            && skip_spaces(rest).starts_with(|c: char| c.is_ascii_digit()));
    let starts_with_placeholder = typed.starts_with('<') && !typed.starts_with("<>");
    if !reads_as_prose || is_code || is_labelled || (first.is_empty() && !starts_with_placeholder) {
        return None;
    }
    let fault = fault!(
        file.span(start..start + typed.len()) =>
        "this reads as prose, but nothing marks it as such"
    );
    Some(fault.hint(if line.code.trim_start().starts_with('[') {
        "advice ends with the responses that it recommends, as in `[1]` or `[]`; other prose \
         starts with `text:`"
    } else {
        "start it with `text:`; each line of prose needs its own"
    }))
}

/// A brace at the end of prose that was meant as code, and which brace it is.
pub(super) fn brace_in_prose(
    file: FileId,
    text: &str,
    line: &ScannedLine,
) -> Option<(Fault, char)> {
    let range = line.prose.clone().filter(|_| line.recommends.is_none())?;
    let prose = &text[range.clone()];
    let is_label = after_guards(&line.code)
        .get(.."response".len())
        .is_some_and(|word| word.eq_ignore_ascii_case("response"));
    if is_label && prose.ends_with('{') {
        let fault = fault!(
            file.span(range.end - 1..range.end) =>
            "a label runs to the end of its line, so this `{{` would be part of it";
            "put the `{{` on the next line"
        );
        return Some((fault, '{'));
    }
    let is_in_braces = line.code.rfind('{') > line.code.rfind('}');
    let close = prose
        .rfind('}')
        .filter(|_| is_in_braces && prose.matches('}').count() > prose.matches('{').count())?;
    let fault = fault!(
        file.span(range.start + close..range.start + close + 1) =>
        "prose runs to the end of its line, so this `}}` would be part of it";
        "put the `}}` on the next line, or leave out the braces: `[condition] text: …`"
    );
    Some((fault, '}'))
}

fn after_guards(code: &str) -> &str {
    let mut rest = code.trim_start_matches([' ', '{', '}']);
    while let Some((_, after)) = rest
        .strip_prefix('[')
        .and_then(|guard| guard.split_once(']'))
    {
        rest = after.trim_start_matches([' ', '{']);
    }
    rest
}

fn foreign_start(code: &str) -> Finding {
    let at = code.len() - code.trim_start().len();
    let (sign, hint) = FOREIGN_STARTS
        .iter()
        .find(|(sign, _)| code[at..].starts_with(sign))?;
    let sign = sign.trim_end();
    Some((
        at..at + sign.len(),
        fault!("a line cannot start with `{sign}`"; "{hint}"),
    ))
}

fn foreign_sign(code: &str) -> Finding {
    let negation = code
        .match_indices('!')
        .find(|(at, _)| !code[at + 1..].starts_with('='))
        .map(|(at, sign)| (at, sign, "write `NOT`"));
    let decrement = code
        .trim_end()
        .strip_suffix("--")
        .map(|before| (before.len(), "--", "write `-= 1`"));
    let signs = FOREIGN_SIGNS
        .iter()
        .filter_map(|&(sign, hint)| Some((code.find(sign)?, sign, hint)));
    let (at, sign, hint) = signs.chain(negation).chain(decrement).min()?;
    Some((
        at..at + sign.len(),
        fault!("`{sign}` has no meaning here"; "{hint}"),
    ))
}

fn misspelt_keyword(word: &str, rest: &str) -> Option<&'static str> {
    let is_lower_case = word.starts_with(char::is_lowercase);
    let has_number = skip_spaces(rest).starts_with(|c: char| c.is_ascii_digit());
    let keywords = FORMS.iter().map(|(keyword, _)| *keyword);
    let candidates = keywords
        .filter(|keyword| is_name(keyword))
        .chain(["return"]);
    nearest(word, candidates)
        .filter(|near| word.len() > 3 && (is_lower_case || (has_number && *near == "response")))
}

/// Mistakes that the first word of a statement gives away.
fn first_word(code: &str) -> Finding {
    let statement = after_guards(code);
    let (word, rest) = split_word(statement);
    let range = code.len() - statement.len()..code.len() - rest.len();
    let is_assigned = rest
        .trim_start()
        .trim_start_matches(['+', '-', '*', '/'])
        .starts_with('=');
    let is_known = form_starting(statement).is_some() || is_one_of(word, &RESERVED);
    let fault = if is_assigned && is_one_of(word, &RESERVED) {
        fault!("`{word}` is a reserved word, so it cannot be a variable"; "choose another name")
    } else if is_assigned || word.is_empty() {
        return None;
    } else if let Some((_, hint)) = FOREIGN_WORDS
        .iter()
        .find(|(foreign, _)| word.eq_ignore_ascii_case(foreign))
    {
        fault!("`{word}` is not a statement here"; "{hint}")
    } else if is_one_of(word, &["if", "while", "expect", "needs"])
        && !rest.trim_start().starts_with('[')
    {
        fault!("a condition stands in square brackets")
    } else if keyword_with_colon(statement).is_some() && !is_one_of(word, &COLON_WORDS) && !is_known
    {
        fault!("`{}:` is not a statement", excerpt(word))
            .suggest(word, COLON_WORDS)
            .hint(format!(
                "prose starts with `text:`, and speech with `say \"{}\":`",
                excerpt(word)
            ))
    } else if let Some(near) = misspelt_keyword(word, rest)
        .filter(|_| !is_known && !rest.trim_start().starts_with(['(', '.']))
    {
        fault!("`{word}` is not a statement"; "did you mean `{near}`?")
    } else {
        return None;
    };
    Some((range, fault))
}

/// Mistakes that show where the parser stopped.
fn at_the_error(code: &str, at: usize) -> Finding {
    let before = &code[..at];
    let rest = &code[at..];
    let (word, after) = split_word(rest);
    let is_quoted = |symbol: &str| {
        symbol
            .trim_end_matches(|c| is_word_char(c) || c == ' ')
            .ends_with(['\'', '‘', '’'])
    };
    let closing_quote = rest
        .trim_start_matches(|c| is_word_char(c) || c == ' ')
        .starts_with(['\'', '’']);
    let fault = if word.eq_ignore_ascii_case("not")
        && split_word(after.trim_start()).0.eq_ignore_ascii_case("in")
    {
        fault!("`NOT` stands before the whole test"; "write `NOT x in list`")
    } else if closing_quote && is_quoted(before) {
        fault!(
            "a symbol has no closing quote";
            "write 'word, or \"several words\" in double quotes"
        )
    } else if rest.starts_with('[') && before.ends_with(is_word_char) {
        fault!(
            "square brackets hold only conditions";
            "to read by position or key, write `list.(1)`"
        )
    } else if rest.starts_with('[') && before.trim_end().ends_with(['=', '(', ',']) {
        fault!("square brackets hold only conditions"; "a list is written `List(1, 2, 3)`")
    } else if rest.starts_with("==") {
        fault!("`==` compares, but a statement must do something"; "assign with one `=`")
    } else {
        return None;
    };
    Some((at..at + found(rest).len(), fault))
}

fn found(rest: &str) -> &str {
    let length = match rest.chars().next() {
        Some('"') => rest[1..].find('"').map_or(1, |end| end + 2),
        Some(first) => split_word(rest).0.len().max(first.len_utf8()),
        None => 0,
    };
    &rest[..length]
}

fn unexpected(code: &str, at: usize, expected: &[Rule]) -> (Range<usize>, Fault) {
    let before = code[..at].trim_end();
    let found = found(&code[at..]);
    let wants_value = expected
        .iter()
        .any(|rule| matches!(rule, Rule::expression | Rule::prefix));
    let wants_name = expected
        .iter()
        .any(|rule| matches!(rule, Rule::name | Rule::word));
    let shown = if found.starts_with('"') {
        "a string".to_owned()
    } else {
        format!("`{}`", excerpt(found))
    };
    let fault = if is_one_of(found, &RESERVED) && wants_name && !wants_value {
        fault!("{shown} is a reserved word, so it cannot be a name"; "choose another")
    } else if wants_value && found.is_empty() {
        fault!(
            "a value is missing at the end";
            "finish the line, or open a `(` to go on in the next"
        )
    } else if wants_value {
        fault!(
            "a value is missing before {shown}";
            "add a number, a name or a text, or remove the operator before it"
        )
    } else if found.is_empty() {
        fault!("this line ends too soon")
    } else if expected.contains(&Rule::operator)
        && found.starts_with(|c| is_word_char(c) || c == '"')
    {
        fault!(
            "{shown} was not expected here";
            "put an operator or a comma before it, or start a new line; a name is one word, and \
             text needs \"quotes\""
        )
    } else {
        fault!("{shown} was not expected here")
    };
    let last_character = before.floor_char_boundary(before.len().saturating_sub(1))..before.len();
    (
        if found.is_empty() {
            last_character
        } else {
            at..at + found.len()
        },
        fault,
    )
}
