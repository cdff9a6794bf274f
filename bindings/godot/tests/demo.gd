extends "suite.gd"

var demo: Control


func test_the_least_script_plays_a_scene() -> void:
	var least: Node = preload("res://demo/least.gd").new()
	add_child(least)
	expect(least.get_child(0).evaluate("cattle"), 15)


func test_the_demo_is_played_to_its_end() -> void:
	demo = preload("res://demo/demo.tscn").instantiate()
	get_tree().root.add_child(demo)
	demo.story.prints_errors = false
	await _keep_picture()
	demo.find_child("Save").pressed.emit()
	_press("Pay them.")
	_press("Drill the band")
	expect(demo.get_node("%Status").get_parsed_text(), "Our stores\n15 cattle\n7 spears")
	demo.find_child("Load").pressed.emit()
	_press("Fight.")
	for typed: String in ["[b]Oxen", "sixty", "6"]:
		demo.choices.get_child(-1).text_submitted.emit(typed)
	_press("the reeds")
	_press("Yes")
	await frames(2)
	for blow in 2:
		demo.get_node("%Battle")._pressed()
	await demo.story.over
	var prose: String = demo.prose.get_parsed_text()
	expect("The [b]Oxen creep through the reeds." in prose, true)
	expect(prose.ends_with("THE END\n"), true)
	demo.queue_free()
	await frames(2)


func _press(label: String) -> void:
	var shown := []
	for button: Control in demo.choices.get_children():
		if button.visible and button.text == label:
			shown.append(button)
	expect(shown.size(), 1)
	shown[0].pressed.emit()


## The picture in the manual. It needs a real window.
func _keep_picture() -> void:
	if OS.has_environment("SCREENSHOT"):
		await frames(5)
		get_viewport().get_texture().get_image().save_png(OS.get_environment("SCREENSHOT"))
