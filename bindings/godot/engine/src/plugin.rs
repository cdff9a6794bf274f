//! Puts `exporter.gd` to work in the editor. A plug-in of an extension is always on, so nobody can
//! forget to enable it and ship a game without its story.

use godot::classes::{EditorPlugin, GDScript, IEditorPlugin};
use godot::prelude::*;

#[derive(GodotClass)]
#[class(tool, init, base = EditorPlugin, internal)]
struct ThorpPlugin {
    exporter: Variant,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for ThorpPlugin {
    fn enter_tree(&mut self) {
        let Ok(mut script) = try_load::<GDScript>("res://addons/thorp/exporter.gd") else {
            godot_error!(
                "Thorp's add-on must be in res://addons/thorp, or exports will lack their stories"
            );
            return;
        };
        let exporter = script.instantiate(&[]);
        self.exporter = exporter.clone();
        self.base_mut().call("add_export_plugin", &[exporter]);
    }

    fn exit_tree(&mut self) {
        let exporter = std::mem::take(&mut self.exporter);
        if !exporter.is_nil() {
            self.base_mut().call("remove_export_plugin", &[exporter]);
        }
    }
}
