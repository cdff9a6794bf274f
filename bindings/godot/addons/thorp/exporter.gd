@tool
extends EditorExportPlugin
## Godot exports only what it knows as a resource. This adds the files of each story as they are.

const Files := preload("files.gd")

var _added := PackedStringArray()


func _get_name() -> String:
	return "Thorp"


func _export_begin(_features: PackedStringArray, _debug: bool, _path: String, _flags: int) -> void:
	_added.clear()
	for path in Files.list("res://"):
		var whole_path := "res://" + path
		add_file(whole_path, FileAccess.get_file_as_bytes(whole_path), false)
		_added.append(whole_path)


func _export_file(path: String, _type: String, _features: PackedStringArray) -> void:
	# Godot takes a translation for a resource of its own, and would pack it a second time.
	if path in _added and path.get_extension() == "po":
		skip()
