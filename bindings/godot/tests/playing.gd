extends "suite.gd"


func test_english_is_what_the_command_gives() -> void:
	_compare("en")


func test_spanish_is_what_the_command_gives() -> void:
	_compare("es")
	expect("Jamás nadie presumió tanto de tan poca agua." in texts(), true)


func test_a_save_goes_on_at_its_question() -> void:
	story.run("ford")
	story.answer(1)
	var saved := story.save()
	story.abandon()
	expect(story.open({save = saved}), true)
	heard.clear()
	story.resume()
	expect(heard[0], {"event": "choose_name", "prompt": "Name the band.", "default": "Wolves"})


func test_values_are_of_godots_own_types() -> void:
	var names: Dictionary[StringName, int] = {&"ewes": 9}
	var sent := [1, 2.5, "é", true, names, PackedStringArray(["a"]), [3] as Array[int]]
	expect(story.set_value("cattle", sent), true)
	expect(story.evaluate("cattle"), [1, 2.5, "é", true, {"ewes": 9}, ["a"], [3]])
	expect(story.evaluate("spears"), 6)
	expect(story.evaluate("hild"), "@hild")


func test_a_story_may_answer_itself_for_a_long_time() -> void:
	write_game("long", "scene: a\nResponse: On.\nturns += 1\n[turns < 3000] ask again\n")
	story.menu.connect(func(_event: Dictionary) -> void: story.answer(1))
	story.run("a")
	expect(story.evaluate("turns"), 3000)


func test_a_mod_lies_over_the_game() -> void:
	write_game("mod", "code: extra\ntext: <cattle> cows.\n")
	story.mods = [story.folder]
	story.folder = "res://story"
	story.run("extra")
	expect(texts(), ["20 cows."])


func test_a_painted_map_is_found() -> void:
	story.folder = "res://tests/island"
	expect(story.evaluate("Neighbors(west)"), ["@east"])


func _compare(language: String) -> void:
	story.language = language
	story.open({seed = 7})
	heard.clear()
	for command: Dictionary in _read("commands.jsonl"):
		_carry_out(command)
	var expected := _read(language + ".jsonl")
	expect(heard.size(), expected.size())
	for index in mini(heard.size(), expected.size()):
		if expected[index].event == "value":
			expected[index].erase("text")
		# Godot's JSON has only floats.
		expect(JSON.parse_string(JSON.stringify(heard[index])), expected[index])


func _carry_out(command: Dictionary) -> void:
	var arguments := command.values().slice(1)
	var returned: Variant = story.callv(command.command.replace("set", "set_value"), arguments)
	# What a method returns takes the place of its event, before `ready`.
	var events := []
	match command.command:
		"offers":
			events = [returned]
		"status":
			events = returned
		"save":
			events = [{event = "saved", world = returned}]
		"evaluate":
			events = [{event = "value", value = returned}]
	for event: Dictionary in events:
		heard.insert(heard.size() - 1, event)


func _read(file: String) -> Array:
	var text := FileAccess.get_file_as_string(OS.get_cmdline_user_args()[0].path_join(file))
	return Array(text.split("\n", false)).map(JSON.parse_string)
