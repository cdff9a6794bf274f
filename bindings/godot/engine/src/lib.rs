//! The native half of the add-on. `ThorpStory`, in `addons/thorp/story.gd`, is its only user.

mod engine;
mod plugin;
mod values;

use godot::prelude::*;

struct Extension;

// SAFETY: the library starts no thread of its own, and keeps nothing of Godot's past its objects.
#[gdextension]
unsafe impl ExtensionLibrary for Extension {}
