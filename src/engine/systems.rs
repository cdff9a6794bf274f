//! The one place that knows every system.

use crate::interpreter::{Builtin, Group, Systems, builtins};
use crate::story;

pub(super) const SYSTEMS: Systems = Systems { cast: story::cast };

pub(super) fn builtin_groups() -> impl Iterator<Item = Group> {
    builtins::GROUPS.into_iter().chain([story::GROUP])
}

pub(super) fn all_builtins() -> Vec<&'static Builtin> {
    builtin_groups().flat_map(|group| group.builtins).collect()
}
