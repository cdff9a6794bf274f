@tool
extends RefCounted
## Finds the files that Thorp reads, in the project or in an exported pack.

const GAME_FILE := r"(?i)(\.osl|\.dat|(^|/)((thorp|world|world/[^/]+)\.toml|locale/[^/]+\.po))$"


## Their paths within a folder, in the order in which the `thorp` command takes them.
static func list(folder: String) -> PackedStringArray:
	var game_file := RegEx.create_from_string(GAME_FILE)
	var everything := _walk(folder, "")
	var settings := ""
	for path in everything:
		if path.get_extension().to_lower() == "toml" and game_file.search(path):
			settings += FileAccess.get_file_as_string(folder.path_join(path))

	var found := PackedStringArray()
	for path in everything:
		# Of all the art in a project, the engine needs only the pictures of a map.
		var is_map := path.get_extension().to_lower() == "png" and path.get_file() in settings
		if is_map or game_file.search(path):
			found.append(path)
	return found


static func _walk(folder: String, within: String) -> PackedStringArray:
	var here := folder.path_join(within)
	var folders := DirAccess.get_directories_at(here)
	var names := DirAccess.get_files_at(here) + folders
	names.sort()
	var found := PackedStringArray()
	for name in names:
		if name.begins_with("."):
			continue
		if name in folders:
			found += _walk(folder, within.path_join(name))
		else:
			found.append(within.path_join(name))
	return found
