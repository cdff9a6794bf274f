//! Turns paths such as `.chief.stock.(ware)` into register code.
//!
//! Keys that are at hand are followed in one instruction, which copies nothing but the value at the
//! end. A path is broken where a key must be worked out first, or is derived by a `define`.

use super::builder::Builder;
use super::code::{Home, Instruction, Operand, Path, PathKey, Step, StoredKey};
use super::{conditions, expressions};
use crate::base::Effects;
use crate::base::Name;
use crate::compile::{DefineId, Expr, Key, Node};
use crate::world::Hint;

/// Work is counted by the instruction, so one instruction must not do much.
pub(in crate::interpreter) const MOST_KEYS: usize = 4;

/// An expression as a path that needs no instruction before it.
pub(super) fn in_place(builder: &mut Builder, expr: &Expr) -> Option<Path> {
    let Node::Path(root, keys) = &expr.node else {
        return expressions::in_place(builder, expr).map(conditions::bare);
    };
    if keys.len() > MOST_KEYS || builder.may_change_the_world(expr) {
        return None;
    }
    let root = expressions::in_place(builder, root)?;
    let keys = keys
        .iter()
        .map(|key| key_at_hand(builder, key))
        .collect::<Option<_>>()?;
    Some(Path::new(root, keys, Some((expr.clone().into(), 0))))
}

pub(super) fn put(builder: &mut Builder, to: Operand, whole: &Expr, root: &Expr, keys: &[Key]) {
    let computed = keys.iter().filter_map(|key| {
        if let Key::Computed(key) = key {
            Some(key)
        } else {
            None
        }
    });
    let mut owner = expressions::operand_before(builder, root, computed);
    let written = std::sync::Arc::new(whole.clone());
    let mut position = 0;
    while position < keys.len() {
        let first = position;
        let derivation = derivation(builder, &keys[first]);
        let mut followed = vec![key(builder, &keys[first])];
        position += 1;
        while let Some(next) = keys
            .get(position)
            .filter(|_| derivation.is_none() && followed.len() < MOST_KEYS)
            .and_then(|key| key_at_hand(builder, key))
        {
            followed.push(next);
            position += 1;
        }
        let path = Path::new(owner, followed.into(), Some((written.clone(), first)));
        owner = if position == keys.len() {
            to
        } else {
            builder.temporary()
        };
        follow(builder, owner, path, derivation, whole);
    }
}

fn follow(
    builder: &mut Builder,
    to: Operand,
    path: Path,
    derivation: Option<(Name, DefineId)>,
    whole: &Expr,
) {
    let of = path.root;
    if let Some((kind, define)) = derivation {
        let first = expressions::call_area(builder, to);
        let step = Step::Path {
            to: builder.temporary(),
            path,
        };
        builder.emit(
            Instruction::Derive {
                of,
                kind,
                define,
                first,
            },
            step,
            whole.span,
        );
        return expressions::collect(builder, to, first);
    }
    let instruction = match &*path.keys {
        [PathKey::Named { name, traits, .. }] if traits.is_stored() => Instruction::Property {
            to,
            of,
            key: StoredKey::new(*name),
            path: path.clone().into(),
        },
        [PathKey::Computed { key, .. }] if of.home != Home::Temporary => Instruction::Item {
            to,
            list: of,
            position: *key,
            path: path.clone().into(),
        },
        _ if path.is_all_stored() && of.home != Home::Temporary => Instruction::Properties {
            to,
            path: path.clone().into(),
        },
        _ => Instruction::Path {
            to,
            path: path.clone().into(),
        },
    };
    builder.emit(instruction, Step::Path { to, path }, whole.span);
}

/// The first kind for which a key is derived, if its `define` is pure.
fn derivation(builder: &Builder, key: &Key) -> Option<(Name, DefineId)> {
    let Key::Named(key) = key else { return None };
    let symbols = &builder.rules.program.symbols;
    symbols
        .derived(key.name)
        .first()
        .copied()
        .filter(|(_, define)| !symbols.effects_of(*define).any(Effects::IMPURE))
}

fn key_at_hand(builder: &mut Builder, written: &Key) -> Option<PathKey> {
    match written {
        Key::Named(_) if derivation(builder, written).is_some() => None,
        Key::Named(_) => Some(key(builder, written)),
        Key::Computed(key) => Some(PathKey::Computed {
            key: expressions::in_place(builder, key)?,
            hint: Hint::default(),
        }),
    }
}

pub(super) fn key(builder: &mut Builder, key: &Key) -> PathKey {
    let hint = Hint::default();
    match key {
        Key::Named(key) => {
            let text = builder.names.text(key.name).clone();
            PathKey::Named {
                name: key.name,
                text,
                traits: builder.rules.traits(key.name),
                hint,
            }
        }
        Key::Computed(key) => PathKey::Computed {
            key: expressions::operand(builder, key),
            hint,
        },
    }
}
