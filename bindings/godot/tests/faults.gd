extends "suite.gd"


func test_a_faulty_game_names_its_file_and_line() -> void:
	write_game("faulty", "scene: a\ntext: Hello.\ngoto nowhere\n")
	expect(story.run("a"), false)
	var described: String = story.Signals.described(heard[0])
	expect(described.get_slice(" ", 0), "user://faulty/a.osl:3:")
	expect("goto nowhere" in described, true)

	write_game("faulty", "scene: a\ntext: Hello.\n")
	expect(story.run("a"), true)


func test_a_missing_folder_is_named() -> void:
	story.folder = "res://stroy"
	expect(story.status(), [])
	expect(texts("error"), ["res://stroy holds no game"])


func test_a_bad_answer_leaves_the_question_waiting() -> void:
	story.run("ford")
	var question := story.question
	var endless := []
	endless.append(endless)
	var causes := [
		[9, "9"], [Vector2.ONE, "Vector2"], [NAN, "nan"], [endless, "itself"], [{1: 2}, "keys"]
	]
	for cause: Array in causes:
		heard.clear()
		expect(story.answer(cause[0]), false)
		expect(cause[1] in texts("error")[0], true)
		expect(story.question, question)
	endless.clear()
	expect(story.answer(2), true)


func test_a_bad_save_leaves_the_game_as_it_was() -> void:
	story.set_value("cattle", 3)
	var saved := story.save()
	expect(story.open({save = saved.left(saved.length() - 30)}), false)
	expect(heard[-2].code, "cut-save")
	expect(story.open({save = ""}), false)
	expect(heard[-2].text, "these are not options: the save is empty")
	expect(story.evaluate("cattle"), 3)


func test_an_endless_script_is_stopped() -> void:
	write_game("endless", "code: a\nreturn a()\n")
	story.run("a")
	expect(
		heard.filter(func(event: Dictionary) -> bool: return event.event == "error")[0].code,
		"limit"
	)


func test_another_thread_is_refused() -> void:
	story.resume()
	var thread := Thread.new()
	thread.start(story.run.bind("ford"))
	expect(thread.wait_to_finish(), false)
	await frames(2)
	expect(texts("error"), ["a story was used from another thread"])
	expect(story.question, 0)


func test_a_story_may_be_freed_on_another_thread() -> void:
	var loose := ThorpStory.new()
	loose.run("ford")
	var thread := Thread.new()
	thread.start(func() -> void: loose.free())
	thread.wait_to_finish()
	expect(is_instance_valid(loose), false)


func test_a_handler_may_free_the_story() -> void:
	story.text.connect(func(_event: Dictionary) -> void: story.queue_free())
	story.run("ford")
	await frames(2)
	expect(is_instance_valid(story), false)
