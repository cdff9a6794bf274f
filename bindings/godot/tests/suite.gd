extends Node
## What each test has: a story, and all that it has signalled.

var checks := 0
var failures := 0
var story := ThorpStory.new()
var heard: Array[Dictionary] = []


func _init() -> void:
	add_child(story)
	story.prints_errors = false
	for declared: Dictionary in story.get_script().get_script_signal_list():
		story.connect(declared.name, func(event: Dictionary) -> void: heard.append(event))


func expect(actual: Variant, expected: Variant) -> void:
	checks += 1
	if typeof(actual) != typeof(expected) or actual != expected:
		failures += 1
		printerr("expected %s\n but got %s" % [var_to_str(expected), var_to_str(actual)])


## The texts of one kind of event since this was last asked.
func texts(kind := "text") -> Array:
	var found := []
	for event in heard:
		if event.event == kind:
			found.append(event.text)
	heard.clear()
	return found


func frames(count: int) -> void:
	for frame in count:
		await get_tree().process_frame


func play_until_battle() -> void:
	story.run("ford")
	for answer: Variant in [1, "", 4, 1, false]:
		story.answer(answer)
	heard.clear()


## Makes a game of one file, and points the story to it.
func write_game(name_of_game: String, source: String) -> void:
	story.folder = "user://" + name_of_game
	DirAccess.make_dir_recursive_absolute(story.folder)
	FileAccess.open(story.folder.path_join("a.osl"), FileAccess.WRITE).store_string(source)
