//! The places in a script that its own `goto` can lead to: parts, and responses with `as`.

use crate::base::{Map, Name, Span, fault};
use crate::compile::{Compiler, Op, Pc};
use crate::syntax::ast::{self, Ident, StatementKind};

#[derive(Default)]
pub(in crate::compile) struct Places {
    /// Known before any is lowered, since a `goto` may come first. Responses can share a name.
    by_name: Map<Name, Vec<Place>>,
    /// Each `goto` that is still to be aimed.
    gotos: Vec<(Ident, Spot)>,
    /// The loops and `for` responses around the present statement, each by where it starts.
    pub(super) fences: Vec<Pc>,
}

struct Place {
    span: Span,
    is_part: bool,
    spot: Spot,
}

#[derive(Clone, Default)]
struct Spot {
    pc: Pc,
    fences: Vec<Pc>,
}

impl Places {
    pub fn names(&self) -> impl Iterator<Item = Name> {
        self.by_name.keys().copied()
    }

    pub(super) fn has(&self, name: Name) -> bool {
        self.by_name.contains_key(&name)
    }

    fn spot(&self, pc: Pc) -> Spot {
        Spot {
            pc,
            fences: self.fences.clone(),
        }
    }
}

impl Compiler<'_> {
    pub(super) fn find_places(&mut self, body: &ast::Block) {
        for statement in body {
            statement.walk(&mut |inner| match &inner.kind {
                StatementKind::Part(name) => self.add_place(*name, true),
                StatementKind::Menu(menu) => {
                    for counter in menu.responses.iter().flat_map(|response| response.counter) {
                        self.add_place(counter, false);
                    }
                }
                _ => {}
            });
        }
        for places in self.code.places.by_name.values_mut() {
            places.sort_by_key(|place| place.span);
        }
    }

    pub(super) fn parts(&self) -> Vec<(Name, Pc)> {
        let mut parts = Vec::new();
        for (&name, places) in &self.code.places.by_name {
            let own = places.iter().filter(|place| place.is_part);
            parts.extend(own.map(|place| (name, place.spot.pc)));
        }
        parts
    }

    fn add_place(&mut self, Ident { name, span }: Ident, is_part: bool) {
        let places = self.code.places.by_name.entry(name).or_default();
        if let Some(first) = places.first().filter(|first| first.is_part || is_part) {
            let twice = fault!(
                span =>
                "this script already has a place called `{}`", self.names.text(name);
                "give each part a name of its own"
            );
            self.faults
                .push(twice.related("the other is here", first.span));
        }
        places.push(Place {
            span,
            is_part,
            spot: Spot::default(),
        });
    }

    /// Says that a place is at the next operation.
    pub(super) fn reach_place(&mut self, name: Ident) {
        let spot = self.code.places.spot(self.pc());
        let places = self.code.places.by_name.entry(name.name).or_default();
        if let Ok(position) = places.binary_search_by_key(&name.span, |place| place.span) {
            places[position].spot = spot;
        }
    }

    pub(super) fn go_to_place(&mut self, name: Ident, span: Span) {
        let pc = self.emit(Op::Jump(0), span);
        let spot = self.code.places.spot(pc);
        self.code.places.gotos.push((name, spot));
    }

    /// Returns the names of the responses that are gone to.
    pub(super) fn aim_gotos(&mut self) -> Vec<Name> {
        let places = std::mem::take(&mut self.code.places);
        let mut counters = Vec::new();
        for (Ident { name, span }, from) in places.gotos {
            let word = self.names.text(name);
            let [place, others @ ..] = places.by_name[&name].as_slice() else {
                continue;
            };
            if let Some(other) = others
                .first()
                .filter(|other| !other.is_part && !place.is_part)
            {
                let unclear = fault!(
                    span =>
                    "more than one response here is `as {word}`, so this could mean either";
                    "put a `part:` in the one that is meant, and go to that"
                );
                self.faults
                    .push(unclear.related("the second is here", other.span));
            } else if !from.fences.starts_with(&place.spot.fences) {
                let fenced = fault!(
                    span =>
                    "`goto` cannot jump into a loop or a `for` response, and `{word}` is inside one";
                    "go to a part before it, or move those lines out"
                );
                self.faults.push(fenced.related("it is here", place.span));
            }
            if !place.is_part {
                counters.push(name);
            }
            self.code.instructions[from.pc as usize].op = if place.spot.pc <= from.pc {
                Op::Repeat(place.spot.pc)
            } else {
                Op::Jump(place.spot.pc)
            };
        }
        counters
    }
}
