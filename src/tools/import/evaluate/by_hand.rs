//! Reads a room that has no setup, but answers the driver itself, as in LPMud 2.4.5.
//!
//! It is visited as a player would visit it: `short` and `long` are asked, `init` gives the verbs,
//! and each verb is tried to see whether it moves the player.

use std::rc::Rc;

use super::{Evaluator, owner_of};
use crate::base::{Set, excerpt, fold};
use crate::tools::import::LpcLine;
use crate::tools::import::expressions::Call;
use crate::tools::import::operators::Value;
use crate::tools::import::room::Item;
use crate::tools::import::text::{one_line, plain, without_exits};

/// Only what can be carried has these.
const FUNCTIONS_OF_OBJECTS: [&str; 4] = ["get", "drop", "query_weight", "query_value"];
/// Why the value of `this_player()` is unknown, which also tells it from other objects.
const VISITOR: &str = "it is the player";
const MOST_WORDS_TRIED: usize = 60;

/// What one call of a room's function has done to a visitor.
#[derive(Default)]
pub(super) struct Visit {
    verb: Rc<str>,
    written: String,
    /// Where something is written that only play can tell.
    unknown_text: Option<LpcLine>,
    /// Each function, and the verb that calls it.
    actions: Vec<[Rc<str>; 2]>,
    moves: Vec<Move>,
}

struct Move {
    to: Rc<str>,
    is_certain: bool,
    at: LpcLine,
}

impl Evaluator {
    pub(super) fn visit_by_hand(&mut self) {
        let is_object = FUNCTIONS_OF_OBJECTS.iter().any(|name| self.defines(name));
        if is_object {
            return;
        }
        let was_described = self.room.short.is_some();
        let mut description = None;
        if self.room.short.is_none() {
            let short = self.text_of(["short", "query_short"], Value::Number(0));
            self.room.short = short.map(|short| one_line(&short));
        }
        if self.room.long.is_none() {
            description = self.text_of(["long", "query_long"], Value::Number(0));
            self.room.long = description.as_deref().map(without_exits);
        }
        self.find_items(description.as_deref());
        let (_, visit) = self.ask("init", Value::Number(0), "");
        for [function, verb] in visit.actions {
            self.find_exit(&function, &verb);
        }
        self.room.is_only_described = !was_described && self.room.light.is_none();
    }

    /// The driver's functions that reach the visitor. `None` for any other.
    pub(super) fn call_in_visit(&mut self, call: &Call, arguments: &[Value]) -> Option<Value> {
        let is_certain = self.present_doubt().is_none();
        let mut frames = self.frames.iter();
        let is_unguarded = is_certain && frames.all(|frame| frame.may_have_returned.is_none());
        let visitor = Value::Unknown(VISITOR.into());
        let visit = self.visit.as_mut()?;
        let texts: Vec<Option<Rc<str>>> = arguments.iter().map(|it| it.text().ok()).collect();
        match (&*call.name, &texts[..]) {
            // With 0 it asks how light the room is. What is seen in the light is wanted.
            ("set_light", _) => {}
            ("query_verb", []) => return Some(Value::Text(visit.verb.clone())),
            ("write", [Some(text)]) | ("tell_object", [None, Some(text)]) if is_certain => {
                visit.written.push_str(text)
            }
            ("write", _) => visit.unknown_text = Some(call.at.clone()),
            ("this_player", []) => return Some(visitor),
            ("move_object", [_, Some(_)]) if arguments[0] == visitor => {
                visit.note_move(&texts, is_unguarded, &call.at)
            }
            ("add_action", [Some(function), ..]) => {
                let verbs = arguments.get(1).map_or(&[][..], Value::several);
                for verb in verbs.iter().filter_map(|verb| verb.text().ok()) {
                    visit.actions.push([function.clone(), verb]);
                }
                if verbs.is_empty() {
                    visit.actions.push([function.clone(), "".into()]);
                }
            }
            ("add_verb", [Some(verb)]) => {
                let [function, _] = visit.actions.last()?.clone();
                visit.actions.push([function, verb.clone()]);
            }
            ("move_player" | "move_living", way) => visit.note_move(way, is_unguarded, &call.at),
            ("call_other", [_, Some(name), way @ ..])
                if ["move_player", "move_living"].contains(&&**name) =>
            {
                visit.note_move(way, is_unguarded, &call.at)
            }
            _ => return None,
        }
        Some(Value::Number(1))
    }

    fn defines(&self, name: &str) -> bool {
        let Some(top) = &self.top else {
            return false;
        };
        owner_of(top, name).is_some_and(|owner| !owner.is_library || Rc::ptr_eq(&owner, top))
    }

    /// Calls one of the room's own functions, and takes back whatever it changed.
    fn ask(&mut self, name: &str, argument: Value, verb: &str) -> (Value, Visit) {
        let owner = self.top.as_ref().and_then(|top| owner_of(top, name));
        let Some(owner) = owner.filter(|_| self.defines(name)) else {
            return (Value::Number(0), Visit::default());
        };
        let globals = self.globals.clone();
        self.steps += globals.len();
        let room = std::mem::take(&mut self.room);
        self.visit = Some(Visit {
            verb: verb.into(),
            ..Visit::default()
        });
        let result = self.run(&owner, name, vec![argument]);
        self.globals = globals;
        self.room = room;
        (result, self.visit.take().unwrap_or_default())
    }

    /// What the first of these functions writes, or else returns.
    fn text_of(&mut self, names: [&str; 2], argument: Value) -> Option<String> {
        let name = names.into_iter().find(|name| self.defines(name))?;
        let (result, visit) = self.ask(name, argument, "look");
        if let Some(at) = &visit.unknown_text {
            let note = "this text is left out: only play can tell what is written";
            self.room.notes.add(at, note);
        }
        if visit.written.trim().is_empty() {
            result.text().ok().map(|text| text.to_string())
        } else {
            Some(visit.written)
        }
    }

    /// An item is a word that `id` owns to, and for which `long` has a text of its own.
    fn find_items(&mut self, description: Option<&str>) {
        for word in self.words_in("id") {
            let word_value = Value::Text(word.clone());
            let (is_here, _) = self.ask("id", word_value.clone(), "look");
            let text = self.text_of(["long", "query_long"], word_value);
            let Some(text) = text.filter(|text| Some(&**text) != description) else {
                continue;
            };
            let description = plain(&text);
            let mut items = self.room.items.iter_mut();
            match items.find(|item| item.description == description) {
                _ if is_here.truth() != Ok(true) => {}
                Some(item) if item.names.iter().any(|name| **name == *word) => {}
                Some(item) => item.names.push(word.to_string()),
                None => self.room.items.push(Item {
                    names: vec![word.to_string()],
                    description,
                    inscription: None,
                }),
            }
        }
    }

    /// A verb may need a word after it, as in "enter cave", or a door that play has yet to open.
    fn find_exit(&mut self, function: &str, verb: &str) {
        if verb.is_empty() || self.room.exits.contains_key(&*fold(verb)) {
            return;
        }
        let mut words = vec![None];
        words.extend(self.words_in(function).into_iter().map(Some));
        for knows_state in [true, false] {
            for word in &words {
                let moves = self.moves_for(function, verb, word.as_ref(), knows_state);
                let Some(first) = moves.first() else {
                    continue;
                };
                let way = one_line(&format!("{verb} {}", word.as_deref().unwrap_or_default()));
                let shown = excerpt(&way);
                if moves.iter().any(|other| other.to != first.to) {
                    let why = "only play can tell where it leads";
                    let note = format!("the exit `{shown}` is left out: {why}");
                    return self.room.notes.add(&first.at, note);
                }
                if !knows_state || !first.is_certain {
                    let note = format!("the exit `{shown}` is imported without its condition");
                    self.room.notes.add(&first.at, note);
                }
                let exit = (first.to.clone(), first.at.clone());
                self.room.exits.insert(fold(&way).into_owned(), exit);
                self.room.acts_as_room = true;
                return;
            }
        }
    }

    fn moves_for(
        &mut self,
        function: &str,
        verb: &str,
        word: Option<&Rc<str>>,
        knows_state: bool,
    ) -> Vec<Move> {
        let globals = self.globals.clone();
        if !knows_state {
            // Numbers are a room's switches. Its texts and tables are more often its constants.
            self.globals.retain(|_, value| value.number().is_err());
        }
        let argument = word.cloned().map_or(Value::Number(0), Value::Text);
        let (_, visit) = self.ask(function, argument, verb);
        self.globals = globals;
        visit.moves
    }

    /// The short texts in a function, which it may compare a player's words with.
    fn words_in(&self, function: &str) -> Vec<Rc<str>> {
        let owner = self.top.as_ref().and_then(|top| owner_of(top, function));
        let Some(owner) = owner.filter(|_| self.defines(function)) else {
            return Vec::new();
        };
        let is_word = |text: &&Rc<str>| {
            text.starts_with(char::is_alphanumeric)
                && text
                    .chars()
                    .all(|c| c.is_alphanumeric() || " -'".contains(c))
        };
        let texts = owner.program.functions[function].texts.iter();
        let words: Set<Rc<str>> = texts.filter(is_word).cloned().collect();
        words.into_iter().take(MOST_WORDS_TRIED).collect()
    }
}

impl Visit {
    /// It is given "west#room/yard", or "west" and "room/yard".
    fn note_move(&mut self, way: &[Option<Rc<str>>], is_certain: bool, at: &LpcLine) {
        let to = match way {
            [Some(both), ..] if let Some((_, to)) = both.split_once('#') => to.into(),
            [_, Some(to), ..] => to.clone(),
            _ => return,
        };
        self.moves.push(Move {
            to,
            is_certain,
            at: at.clone(),
        });
    }
}
